def walls() -> None:
    """List a server's kept walls, each with its organiser's page.

    The broker is at PUZZLEBUS_NATS_URL, and the links go to PUZZLEBUS_PUBLIC_URL or PUZZLEBUS_PORT.
    """
    import asyncio

    from puzzlebus.kept.shelf import Label, Shelf
    from puzzlebus.runtime.jetstream.listening import connected
    from puzzlebus.runtime.settings import Settings

    settings = Settings.read()

    async def labels() -> list[Label]:
        async with connected(settings) as bus:
            return await Shelf(bus).labels()

    gateway = settings.public_url or f"http://127.0.0.1:{settings.port}"
    found = asyncio.run(labels())
    for label in found:
        page = f"{gateway}/organise?wall={label.organiser}"
        # Quoted, so that no title can move the cursor or forge a line.
        print(f"{label.kept[:10]} {label.cubes:>6,} cubes  {page}  {label.title!r}")
    if not found:
        print("No wall is kept.")
