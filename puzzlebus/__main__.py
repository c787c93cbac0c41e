from puzzlebus.cli import main

main()
