-- What Lua 5.4 or LuaJIT has. The tests run on both, and catch a use of what one of them lacks.
std = "lua54+luajit"
max_line_length = false -- StyLua sees to that.
self = false
exclude_files = { "build*/", "**/node_modules/" }
-- An argument whose name begins with an underscore is unused on purpose.
ignore = { "212/_.*" }

files["examples/love"] = { std = "+love" }
local luanti = { read_globals = { "minetest", "vector", "DIR_DELIM" } }
files["examples/luanti"], files["tests/hosts/luanti"] = luanti, luanti
-- The test takes the place of some of LÖVE's functions.
files["tests/love"] = { globals = { "love" } }
files["lua/tickwood/types"] = { unused = false }
