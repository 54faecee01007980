-- Takes expressions apart, and keeps the game's functions that they may call.
local core = require("tickwood.core")
local suggest = require("tickwood.base.suggest")

local expressions = {}

---A part of an expression. Its operands are its list part.
---@class tickwood.Part
---@field type "constant"|"key"|"actor"|"item"|"operator"|"builtin"|"field"|"index"|"length"|"method"|"function"
---@field name? string Of a key, operator, built-in, field, method or function.
---@field value? any Of a constant.
---@field integer? boolean The constant is an integer, even where Lua has none.
---@field from integer Its first byte in the source.
---@field to integer Its last.
---@field column integer Of its name or sign.
---@field [integer] tickwood.Part

---@class tickwood.Syntax
---@field root tickwood.Part
---@field keys string[] Each once, in the order written.
---@field calls tickwood.Part[] Its methods and functions.
---@field sees_game boolean It has a field, index, length, method or function.
---@field may_give_object boolean

---@class tickwood.ExpressionRules
---@field item? boolean It is a PickBest's score.
---@field methods? boolean False refuses method calls.
---@field functions? table<string, any> The functions that exist; by default, those registered.

---The names of the built-in functions, sorted.
expressions.builtins =
  { "abs", "ceil", "clamp", "exp", "floor", "lerp", "log", "max", "min", "sqrt" }

---The registered functions by name, or nil if there are none. bt.Functions replaces this table and
---never changes it, so a description can keep the one that it was built with.
---@type table<string, function>?
expressions.functions = nil

---While a file is being loaded: functions that stand in for unknown ones, and a judge of method
---calls, which gives its reason to refuse one.
---@type table<string, function>?
expressions.placeholders = nil
---@type (fun(source: string, call: tickwood.Part): string?)?
expressions.refuse_method = nil

---The parsed form; or nil, a message and a column. Any function may be called.
---@type fun(source: string, is_score: boolean?): tickwood.Syntax?, string?, integer?
expressions.parse = core.parse_expression

local function find_function(name, functions)
  return (functions or expressions.functions or {})[name] or (expressions.placeholders or {})[name]
end

---False if the text surely calls nothing, so that its parsed form, which is two hundred times its
---size, need not be made. A call has a name before its parenthesis, or else a comment.
---@param source string
---@return boolean
function expressions.may_call(source)
  return source:find("(", 1, true) ~= nil
    and (source:find("[^%s(+*/%%^<>=,-]%s*%(") or source:find("--", 1, true)) ~= nil
end

---Lets a node, modifier or transition keep the functions that its expression was checked against.
---@param holder table
---@param value any What it has been given.
function expressions.bind(holder, value)
  if type(value) ~= "string" or not value:find("(", 1, true) then
    return
  elseif not expressions.placeholders then
    holder.functions = expressions.functions
    return
  end
  holder.functions = holder.functions or {}
  for _, call in ipairs((expressions.parse(value) or { calls = {} }).calls) do
    holder.functions[call.name] = find_function(call.name)
  end
end

local QUOTED = 60

local function refuse(source, column, form, ...)
  local from, to = math.max(1, column - QUOTED), column + QUOTED
  local quote = (from > 1 and "..." or "") .. source:sub(from, to) .. (to < #source and "..." or "")
  return nil, ('column %d of "%s": %s'):format(column, quote, form:format(...)), column
end

---The built-in and registered functions, sorted.
---@param functions? table<string, any> In place of those registered.
---@return string[]
function expressions.function_names(functions)
  local names = suggest.names(functions or expressions.functions or {})
  for _, name in ipairs(expressions.builtins) do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

---As `parse`, but it also refuses an unknown function, and whatever else `rules` forbid.
---@param source string
---@param rules? tickwood.ExpressionRules
---@return tickwood.Syntax?, string?, integer?
function expressions.check(source, rules)
  rules = rules or {}
  local syntax, message, column = expressions.parse(source, rules.item)
  local functions = rules.functions
  for _, call in ipairs(syntax and syntax.calls or {}) do
    local judge = call.type == "method" and expressions.refuse_method
    local reason = judge and judge(source, call)
    if reason then
      return refuse(source, call.column, "%s", reason)
    elseif call.type == "method" and rules.methods == false then
      return refuse(source, call.column, "the method '%.60s' may not be called here", call.name)
    elseif call.type == "function" and not find_function(call.name, functions) then
      local hint = suggest.hint(call.name, expressions.function_names(functions))
      local form = "unknown function '%.60s'; register it with bt.Functions before building%s"
      return refuse(source, call.column, form, call.name, hint)
    end
  end
  return syntax, message, column
end

return expressions
