-- What the Lua in hand can do, as far as generated code cares.
local core = require("tickwood.core")

local dialect = {}

dialect.has_goto = load("goto x ::x::") ~= nil

local largest = rawget(math, "maxinteger")

---It has integers of its own, so its arithmetic is that of expressions.
dialect.has_integers = largest ~= nil

---Its numbers are narrower than the engine's, so it can work out no expression for it.
dialect.is_narrow = largest ~= nil and largest < 2 ^ 53

---On LuaJIT, `==` may call a metamethod of a cdata whatever the other side is.
---The game may have hidden the `jit` library.
dialect.is_jit = core.host.is_jit

---A call such as `(f or nil)()` gives the function no name in messages, as a call from C does not.
dialect.hides_names = dialect.has_goto

---Source that is true if two values are the same one, and that calls nothing of the user's.
---@param value string
---@param constant string A literal.
---@return string
function dialect.is(value, constant)
  return (dialect.is_jit and "rawequal(%s, %s)" or "%s == %s"):format(value, constant)
end

---Source that is true of anything but a number, and of NaN.
---@param value string
---@return string
function dialect.is_no_score(value)
  return ('type(%s) ~= "number" or %s ~= %s'):format(value, value, value)
end

---Keeps LuaJIT from compiling a module, given `true, true` by its main chunk. The generator runs
---seldom, and its traces would crowd out the game's.
dialect.interpret = jit and jit.off or function(_, _) end

return dialect
