"""Makes a wall from a Pillow image, looks at it, and saves its guide. It needs no server.

python examples/make_wall.py examples/cat.jpg cat-mosaic
"""

import sys

from PIL import Image, ImageOps

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest

photograph, folder = sys.argv[1:]
picture = ImageOps.mirror(ImageOps.exif_transpose(Image.open(photograph)))  # Or a NumPy array.
wall = solve(MosaicRequest(cubes=225, title="Looking the other way"), picture=picture)

print(wall)  # In a notebook, `wall` at the end of a cell shows the picture.
print("Its picture is {} by {} pixels.".format(*wall.image().size))
for path in wall.save(folder):
    print(path)
