"""What `auto` makes of flat art: logos, drawings and sprites."""
