-- What this Lua can do, for tests that need more than every Lua has. On Lua 5.1 it also gives the
-- tests the later forms of three functions.
local lua = {
  has_jit = rawget(_G, "jit") ~= nil,
  has_integers = rawget(math, "type") ~= nil,
  has_doubles = 2 ^ 24 + 1 ~= 2 ^ 24,
  -- Whether the module is one file or part of the program, so that no piece of it can be hidden.
  is_built_in = package.preload["tickwood.core"] ~= nil,
}
lua.yields_through_pcall = lua.has_jit or _VERSION ~= "Lua 5.1"

if not lua.yields_through_pcall then
  local old_load, old_xpcall = load, xpcall

  rawset(_G, "xpcall", function(fn, handler, ...)
    local count, arguments = select("#", ...), { ... }
    return old_xpcall(function()
      return fn(unpack(arguments, 1, count))
    end, handler)
  end)

  rawset(_G, "load", function(source, name, _, globals)
    local chunk, message = (type(source) == "string" and loadstring or old_load)(source, name)
    return chunk and globals and setfenv(chunk, globals) or chunk, message
  end)

  rawset(package, "searchpath", require("tickwood.cli.search"))
end

return lua
