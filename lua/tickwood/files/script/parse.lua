-- Parses the expressions of imported formats. They never reach Lua's own `load`: a dialect gives its
-- operators here, and its module turns the syntax tree into closures.
local limits = require("tickwood.files.limits")
local values = require("tickwood.files.values")

---@class tickwood.Grammar
---@field binary table<string, integer> how tightly each operator binds
---@field unary table<string, integer>
---@field right table<string, boolean> the operators that group from the right
---@field constants table<string, {value: any}>
---@field name string the pattern of a name
---@field ternary? integer
---@field suffixes? boolean whether there are fields, indexes and calls
---@field statements? boolean whether ";" parts several expressions
---@field chained? table<string, boolean> the comparisons that chain, as in 1 < x < 3
---@field escapes? boolean whether a backslash escapes in strings
---@field continuations? boolean whether a backslash may end a line

---An operator with its operands, or "value", "name", "index", "call", "?" or "chain".
---@class tickwood.ScriptSyntax
---@field op string
---@field value? any
---@field height integer
---@field script? tickwood.Script of a word, once it has been compiled
---@field [integer] tickwood.ScriptSyntax

local ESCAPES = { n = "\n", t = "\t", r = "\r", ["\\"] = "\\", ['"'] = '"', ["'"] = "'" }

local Parser = {}
Parser.__index = Parser

function Parser:fail(message)
  error(("in %s, column %d: %s"):format(values.show(self.text), self.start, message), 0)
end

function Parser:scan_string(quote)
  local parts, stops = {}, self.grammar.escapes and "[\\" .. quote .. "]" or quote
  local at = self.start + 1
  while true do
    local stop = self.text:find(stops, at) or self:fail("the string is not closed")
    parts[#parts + 1] = self.text:sub(at, stop - 1)
    if self.text:sub(stop, stop) == quote then
      return table.concat(parts), stop + 1
    end
    parts[#parts + 1] = ESCAPES[self.text:sub(stop + 1, stop + 1)] or self:fail("unknown escape")
    at = stop + 2
  end
end

function Parser:scan_number()
  local text, at = self.text, self.start
  local after = text:match("^0[xX]%x+()", at)
  if not after then
    after = text:match("^%d*()", at)
    after = not text:find("^%.%.", after) and text:match("^%.%d*()", after) or after
    after = text:match("^[eE][+-]?%d+()", after) or after
  end
  return tonumber(text:sub(at, after - 1)), after
end

---Moves to the next token: `token` is its symbol, "value", "name" or "end", and `value` its content.
function Parser:advance()
  local text, grammar = self.text, self.grammar
  local at = text:find("%S", self.after) or #text + 1
  while grammar.continuations and text:find("^\\[\r\n]", at) do
    at = text:find("%S", at + 1) or #text + 1
  end
  self.start = at
  local word, first = text:match(grammar.name, at), text:sub(at, at)
  if first == "" then
    self.token = "end"
  elseif word then
    local constant = grammar.constants[word]
    self.after, self.token, self.value = at + #word, "name", word
    if constant then
      self.token, self.value = "value", constant.value
    elseif grammar.binary[word] or grammar.unary[word] then
      self.token = word
    end
  elseif text:find("^%.?%d", at) then
    self.token, self.value, self.after = "value", self:scan_number()
  elseif first == "'" or first == '"' then
    self.token, self.value, self.after = "value", self:scan_string(first)
  else
    self.token = first
    for length = 2, 3 do
      local symbol = text:sub(at, at + length - 1)
      self.token = grammar.binary[symbol] and symbol or self.token
    end
    self.after = at + #self.token
  end
end

function Parser:unexpected(wanted)
  local found = self.token == "end" and "the end"
    or values.show(self.text:sub(self.start, self.after - 1))
  self:fail(("expected %s, found %s"):format(wanted, found))
end

function Parser:accept(token)
  if self.token ~= token then
    return false
  end
  self:advance()
  return true
end

function Parser:expect(token)
  return self:accept(token) or self:unexpected('"' .. token .. '"')
end

function Parser:check_depth(depth)
  if depth > limits.DEPTH then
    self:fail("the expression is deeper than the limit of 256")
  end
end

function Parser:join(syntax)
  syntax.height = 1
  for _, part in ipairs(syntax) do
    syntax.height = math.max(syntax.height, part.height + 1)
  end
  self:check_depth(syntax.height)
  return syntax
end

function Parser:suffixes(syntax, depth)
  while self.grammar.suffixes do
    if self:accept(".") then
      local field = { op = "value", value = self.value, height = 1 }
      if not self:accept("name") then
        self:unexpected("a field's name")
      end
      syntax = self:join({ op = "index", syntax, field })
    elseif self:accept("[") then
      syntax = self:join({ op = "index", syntax, self:expression(0, depth) })
      self:expect("]")
    elseif self:accept("(") then
      local call = { op = "call", syntax }
      while not self:accept(")") do
        if #call > 1 then
          self:expect(",")
        end
        call[#call + 1] = self:expression(0, depth)
        self:check_depth(#call)
      end
      syntax = self:join(call)
    else
      break
    end
  end
  return syntax
end

function Parser:operand(depth)
  local token, value = self.token, self.value
  if self.grammar.unary[token] then
    self:advance()
    return self:join({ op = token, self:expression(self.grammar.unary[token], depth) })
  elseif self:accept("(") then
    local inner = self:expression(0, depth)
    self:expect(")")
    return self:suffixes(inner, depth)
  elseif token ~= "value" and token ~= "name" then
    self:unexpected("a value")
  end
  local word = self.text:sub(self.start, self.after - 1)
  self.words[word] = self.words[word] or { op = token, value = value, height = 1 }
  self:advance()
  return self:suffixes(self.words[word], depth)
end

function Parser:chain(first, power, depth)
  local chain = { op = "chain", value = {}, first }
  while self.grammar.chained[self.token] do
    chain.value[#chain] = self.token
    self:advance()
    chain[#chain + 1] = self:expression(power, depth)
  end
  return self:join(chain)
end

---Parses operators that bind more tightly than `least`.
function Parser:expression(least, depth)
  local grammar = self.grammar
  depth = depth + 1
  self:check_depth(depth)
  local left = self:operand(depth)
  while true do
    local op = self.token
    local power = op == "?" and grammar.ternary or grammar.binary[op]
    if not power or power <= least then
      return left
    elseif grammar.chained and grammar.chained[op] then
      left = self:chain(left, power, depth)
    elseif self:accept("?") then
      local chosen = self:expression(0, depth)
      self:expect(":")
      left = self:join({ op = "?", left, chosen, self:expression(power - 1, depth) })
    else
      self:advance()
      left = self:join({
        op = op,
        left,
        self:expression(grammar.right[op] and power - 1 or power, depth),
      })
    end
  end
end

---Gives `visit` each statement and its text, one at a time so that a long script is never all held
---as syntax. Raises with the column if the text is not an expression of the grammar.
---@param grammar tickwood.Grammar
---@param text string
---@param visit? fun(statement: tickwood.ScriptSyntax, source: string)
return function(grammar, text, visit)
  local parser = setmetatable({ grammar = grammar, text = text, after = 1 }, Parser)
  parser:advance()
  repeat
    local start = parser.start
    parser.words = {}
    local statement = parser:expression(0, 0)
    local source, is_parted = text:sub(start, parser.start - 1), false
    while grammar.statements and parser:accept(";") do
      is_parted = true
    end
    -- Statements on lines of their own need no semicolon.
    local goes_on = is_parted or grammar.statements and parser.token == "name"
    if parser.token ~= "end" and not goes_on then
      parser:unexpected("an operator")
    elseif visit then
      visit(statement, source)
    end
  until parser.token == "end"
end
