"""The program that `rendering` starts: a JSON list of jobs in, and a JSON list of pictures in base64 out.

It is run by its path and imports nothing of spiaggia's, so it starts quickly.
"""

import base64
import json
import sys


def main(libraries: str) -> None:
    sys.path.append(libraries)
    import vl_convert

    pictures = [
        vl_convert.vegalite_to_png(spec, scale=2, allowed_base_urls=[])
        if extension == "png"
        else vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode(errors="replace")
        for spec, extension in json.load(sys.stdin)
    ]
    json.dump([base64.b64encode(picture).decode() for picture in pictures], sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1])
