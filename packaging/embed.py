"""Usage: embed.py OUTPUT DEPFILE. Writes the Lua half of the module as C, for preload.c."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LUA = ROOT / "lua"
# The command and its REPL, and the definitions for editors.
NOT_FOR_GAMES = {"cli", "repl", "types"}
# C11 promises literals of 4,095 bytes.
PIECE_BYTES = 4000
ESCAPES = {ord("\n"): "\\n", ord('"'): '\\"', ord("\\"): "\\\\", ord("?"): "\\?"}


def lua_files():
    folder = LUA / "tickwood"
    return [
        path
        for path in sorted(folder.rglob("*.lua"))
        if path.relative_to(folder).with_suffix("").parts[0] not in NOT_FOR_GAMES
    ]


def literal(line):
    escaped = (ESCAPES.get(b) or (chr(b) if 32 <= b < 127 else f"\\{b:03o}") for b in line)
    return '    "' + "".join(escaped) + '"'


def parts_as_c():
    lines, table = [], []
    for number, path in enumerate(lua_files()):
        name = path.relative_to(LUA).as_posix()
        module = name.removesuffix(".lua").removesuffix("/init").replace("/", ".")
        table.append(f'    {{"{module}", "@{name}", twl_part_{number}}},')
        lines.append(f"static const char *const twl_part_{number}[] = {{")
        source = path.read_bytes()
        for start in range(0, len(source), PIECE_BYTES):
            piece = source[start : start + PIECE_BYTES].splitlines(keepends=True)
            lines.append("\n".join(map(literal, piece)) + ",")
        lines.append("    0};\n")
    return "\n".join(lines + ["const twl_part twl_parts[] = {", *table, "    {0, 0, 0}};\n"])


def main(output, depfile):
    header = '/* Generated from lua/tickwood. */\n#include "parts.h"\n\n'
    Path(output).write_text(header + parts_as_c(), encoding="ascii")
    # A folder changes when a file is added to it.
    inputs = lua_files() + sorted({path.parent for path in lua_files()})
    names = [str(path).replace(" ", "\\ ").replace("#", "\\#") for path in [output, *inputs]]
    Path(depfile).write_text(f"{names[0]}: {' '.join(names[1:])}\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
