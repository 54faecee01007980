-- bt.Functions: the game's functions that expressions may call.
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local expressions = require("tickwood.tree.expressions")
blame.exempt()

local function check_name(name)
  -- The compiler is asked, as it knows the keywords and the built-ins.
  local is_word = type(name) == "string" and name:find("^[%a_][%w_]*$")
  local syntax = is_word
    and (expressions.parse(name .. "(1)") or expressions.parse(name .. "(1, 2, 3)"))
  if syntax and syntax.root.type == "builtin" then
    blame.raise('Functions: "%s" is built in; give yours another name', name)
  elseif not (syntax and syntax.root.type == "function") then
    local form = "Functions: %s cannot be called in an expression; write {dist = fn}, "
      .. "with a name of letters, digits and '_' that is no Lua keyword"
    blame.raise(form, arguments.show(name))
  end
end

---Lets expressions that are built from now on call these functions. A name that is given again is
---replaced, and nodes that were built before keep the function that they had.
---@param given table<string, function>
return function(given, ...)
  arguments.no_more("Functions", "bt.Functions({name = fn})", ...)
  local functions = {}
  for name, fn in pairs(expressions.functions or {}) do
    functions[name] = fn
  end
  for name, fn in pairs(arguments.check("Functions", "the argument", "table", given)) do
    check_name(name)
    functions[name] = arguments.check("Functions", name, "function", fn)
  end
  -- The binding looks in `core` for an expression that has no description, as bt.Sleep's has not.
  expressions.functions, core.functions = functions, functions
end
