-- What a file's expressions may call. Unless Load is given `methods = true`, they call no method,
-- so that a mod reaches only the functions that the game has chosen to register.
local expressions = require("tickwood.tree.expressions")
local values = require("tickwood.files.values")

local calls = {}

local REMEDY = "a file may not call the method '%.60s'; register a function with bt.Functions, "
  .. "or load a file that you trust with methods = true"

local function placeholder()
  return 1
end

---Looks at an expression of the file before a constructor does. With `stub`, its unknown functions
---become placeholders.
---@param load tickwood.Load
---@param place tickwood.Place
---@param source string
---@return string source what to build, which is harmless after a fault
function calls.admit(load, place, source)
  local syntax = expressions.may_call(source) and expressions.parse(source)
  local known = expressions.functions or {}
  for _, call in ipairs(syntax and syntax.calls or {}) do
    local name = call.name --[[@as string]]
    if call.type == "method" and not load.options.methods then
      load.problems:add(place, "in %s: " .. REMEDY, values.show(source), name)
      return "1"
    elseif call.type == "function" and load.options.stub and not known[name] then
      load.unknown[name], load.functions = { name = name, place = place }, load.functions or {}
      load.functions[name] = placeholder
    end
  end
  return source
end

local function restore(field, before, ...)
  expressions[field] = before
  return ...
end

---As pcall, for a constructor to which the load's placeholders are functions too.
---@param load tickwood.Load
---@param fn function
---@return any ...
function calls.try(load, fn, ...)
  if not load.functions then
    return pcall(fn, ...)
  end
  local before = expressions.placeholders
  expressions.placeholders = load.functions
  return restore("placeholders", before, pcall(fn, ...))
end

local function add_suspects(found, value)
  if type(value) == "table" and not found[value] then
    found[value] = true
    for key, item in next, value do
      add_suspects(found, key)
      add_suspects(found, item)
    end
  elseif type(value) == "string" and value:find(":", 1, true) then
    found[#found + 1] = value
  end
  return found
end

---Calls a Template or constructor of the game's, which may put the file's arguments in expressions.
---Its own method calls stand, but not one whose colon comes from those.
---@param load tickwood.Load
---@param given table all that the file gives it
---@param fn function
---@return any
function calls.with_arguments(load, given, fn, ...)
  local suspects = not load.options.methods and add_suspects({}, given)
  if not (suspects and suspects[1]) then
    return fn(...)
  end
  local before = expressions.refuse_method
  function expressions.refuse_method(source, call)
    local colon = source:find(":", call[1].to + 1, true) --[[@as integer]]
    for _, text in ipairs(suspects) do
      local from = source:find(text, math.max(1, colon - #text + 1), true)
      if from and from <= colon then
        return REMEDY:format(call.name)
      end
    end
    return before and before(source, call)
  end
  local ok, result = restore("refuse_method", before, pcall(fn, ...))
  if not ok then
    error(result, 0)
  end
  return result
end

return calls
