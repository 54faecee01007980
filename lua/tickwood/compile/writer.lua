-- Collects the lines of a generated chunk, and the values that it is handed.
local dialect = require("tickwood.compile.dialect")
dialect.interpret(true, true)
local getinfo = debug.getinfo

-- Lua 5.1 and LuaJIT allow a function 60 upvalues, and the chunk has a dozen of its own.
local MOST_UPVALUES = 44

---@class tickwood.Writer
---@field lines string[]
---@field functions function[] Those that the code calls, by number.
---@field names table<function, string>
---@field upvalues string[] The lines that declare them.
---@field depth integer The blocks and locals that are open, of which Lua allows only so many.
---@field uses {boards: boolean?, states: boolean?, reads: integer?} What the binding must supply.
local Writer = {}
Writer.__index = Writer

---@return tickwood.Writer
function Writer.new()
  local writer = { lines = {}, functions = {}, names = {}, upvalues = {}, depth = 0, uses = {} }
  return setmetatable(writer, Writer)
end

---@param form string
---@param ... any
function Writer:line(form, ...)
  self.lines[#self.lines + 1] = form:format(...)
end

---Source that calls a user's function when its arguments are added. A traceback must show the
---function as the walk's would, so its name holds the line that binding/generated.c puts there.
---@param fn function
---@return string
function Writer:callee(fn)
  if not self.names[fn] then
    local number, info = #self.functions + 1, getinfo(fn, "S")
    self.functions[number] = fn
    if dialect.is_jit and #self.upvalues < MOST_UPVALUES then
      -- LuaJIT would give the name to whatever the function ends by calling.
      self.names[fn] = ("(f%d or nil)"):format(number)
      table.insert(self.upvalues, ("local f%d = functions[%d]"):format(number, number))
    elseif info.what == "Lua" and #self.upvalues < MOST_UPVALUES then
      self.names[fn] = ("tickwood_at_%d_%d"):format(info.linedefined, number)
      table.insert(self.upvalues, ("local %s = functions[%d]"):format(self.names[fn], number))
    else
      self.names[fn] = ("(functions[%d] or nil)"):format(number)
    end
  end
  return self.names[fn]
end

---Whether a function's errors read the same when generated code calls it. Those of a C function
---name its caller's variable.
---@param fn any
---@return boolean
function Writer.can_call(fn)
  return type(fn) == "function" and (dialect.hides_names or getinfo(fn, "S").what ~= "C")
end

---A string as a literal with every byte in digits, so that no text of the user's is in the source.
---@param text string
---@return string
function Writer.quote(text)
  return '"'
    .. text:gsub(".", function(byte)
      return ("\\%03d"):format(byte:byte())
    end)
    .. '"'
end

return Writer
