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

local byte, match, sub = string.byte, string.match, string.sub
local SPACE, BACKSLASH = byte(" \\", 1, 2)
local DEPTH = limits.DEPTH
-- In a text longer than this, the words that a statement repeats are one piece of syntax.
local LONG = 200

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
  local digits, after = match(text, "^(%d+)%f[^%w.]()", at)
  if digits then
    return tonumber(digits), after
  end
  after = text:match("^0[xX]%x+()", at)
  if not after then
    after = text:match("^%d*()", at)
    after = not text:find("^%.%.", after) and text:match("^%.%d*()", after) or after
    after = text:match("^[eE][+-]?%d+()", after) or after
  end
  return tonumber(text:sub(at, after - 1)), after
end

-- What each byte begins in a grammar: "space", "name", "number", "string", or a list of the
-- operators of several bytes, the longest first, with the byte's own symbol as `single`.
local BEGINNINGS = setmetatable({}, {
  __index = function(all, grammar)
    local begins = {}
    for code = 0, 255 do
      local first = string.char(code)
      begins[code] = first:find("%s") and "space"
        or first:find(grammar.name) and "name"
        or first:find("%d") and "number"
        or first:find("['\"]") and "string"
        or { single = first }
    end
    for length = 3, 2, -1 do
      for symbol in pairs(grammar.binary) do
        if #symbol == length and begins[byte(symbol)] ~= "name" then
          table.insert(begins[byte(symbol)], symbol)
        end
      end
    end
    all[grammar] = begins
    return begins
  end,
})

function Parser:scan_symbol(symbols, following)
  local text, at = self.text, self.start
  if symbols.single == "." and self.begins[following] == "number" then
    self.token, self.value, self.after = "value", self:scan_number()
    return
  end
  local token = symbols.single
  for index = 1, self.begins[following] == "space" and 0 or #symbols do
    if sub(text, at, at + #symbols[index] - 1) == symbols[index] then
      token = symbols[index]
      break
    end
  end
  self.token, self.after = token, at + #token
end

---Moves to the next token: `token` is its symbol, "value", "name" or "end", and `value` its content.
function Parser:advance()
  local text, grammar, at = self.text, self.grammar, self.after
  if at > #text then
    self.start, self.token = at, "end"
    return
  end
  local first, second, third = byte(text, at, at + 2)
  if first == SPACE then
    at, first, second = at + 1, second, third
  end
  local begins = self.begins[first]
  self.start = at
  if begins == "name" then
    local word = match(text, grammar.name, at)
    local constant = grammar.constants[word]
    self.after, self.token, self.value = at + #word, "name", word
    if constant then
      self.token, self.value = "value", constant.value
    elseif grammar.binary[word] or grammar.unary[word] then
      self.token = word
    end
  elseif begins == "number" then
    self.token, self.value, self.after = "value", self:scan_number()
  elseif begins == "string" then
    self.token, self.value, self.after = "value", self:scan_string(string.char(first))
  elseif begins == "space" or not first then
    self.after = text:find("%S", at) or #text + 1
    return self:advance()
  elseif first == BACKSLASH and grammar.continuations and text:find("^[\r\n]", at + 1) then
    self.after = at + 1
    return self:advance()
  else
    self:scan_symbol(begins, second)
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
  if depth > DEPTH then
    self:fail("the expression is deeper than the limit of 256")
  end
end

function Parser:join(syntax)
  local height = 0
  for index = 1, #syntax do
    height = syntax[index].height > height and syntax[index].height or height
  end
  syntax.height = height + 1
  self:check_depth(height + 1)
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

function Parser:word()
  local syntax, words = { op = self.token, value = self.value, height = 1 }, self.words
  if words then
    local word = sub(self.text, self.start, self.after - 1)
    syntax = words[word] or syntax
    words[word] = syntax
  end
  self:advance()
  return syntax
end

function Parser:operand(depth)
  local token, syntax = self.token, nil
  if token == "value" or token == "name" then
    syntax = self:word()
  elseif self.grammar.unary[token] then
    self:advance()
    return self:join({ op = token, self:expression(self.grammar.unary[token], depth) })
  elseif self:accept("(") then
    syntax = self:expression(0, depth)
    self:expect(")")
  else
    self:unexpected("a value")
  end
  return self.grammar.suffixes and self:suffixes(syntax, depth) or syntax
end

---Goes on from a comparison that another follows.
function Parser:chain(first, power, depth)
  local chain = { op = "chain", value = { first.op }, first[1], first[2] }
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
  if depth > DEPTH then
    self:check_depth(depth)
  end
  local left = self:operand(depth)
  while true do
    local op = self.token
    local power = op == "?" and grammar.ternary or grammar.binary[op]
    if not power or power <= least then
      return left
    end
    self:advance()
    if op == "?" then
      local chosen = self:expression(0, depth)
      self:expect(":")
      left = self:join({ op = "?", left, chosen, self:expression(power - 1, depth) })
    else
      local right = self:expression(grammar.right[op] and power - 1 or power, depth)
      left = self:join({ op = op, height = 0, left, right })
      if grammar.chained and grammar.chained[op] and grammar.chained[self.token] then
        left = self:chain(left, power, depth)
      end
    end
  end
end

---Converts the statements one at a time, so that a long script is never all held as syntax, and one
---that is repeated only once. Raises with the column if the text is not an expression of the grammar.
---@param grammar tickwood.Grammar
---@param text string
---@param convert fun(statement: tickwood.ScriptSyntax): any
---@return any first
---@return any[]? all if there may be several
return function(grammar, text, convert)
  local parser =
    { grammar = grammar, text = text, begins = BEGINNINGS[grammar], after = 1, start = 1 }
  setmetatable(parser, Parser):advance()
  local all, by_source
  repeat
    local start = parser.start
    parser.words = #text > LONG and {} or nil
    local statement = parser:expression(0, 0)
    if parser.token == "end" and not all then
      return convert(statement)
    end
    local source, is_parted = text:sub(start, parser.start - 1), false
    while grammar.statements and parser:accept(";") do
      is_parted = true
    end
    -- Statements on lines of their own need no semicolon.
    local goes_on = is_parted or grammar.statements and parser.token == "name"
    if parser.token ~= "end" and not goes_on then
      parser:unexpected("an operator")
    end
    all, by_source = all or {}, by_source or {}
    by_source[source] = by_source[source] or convert(statement)
    all[#all + 1] = by_source[source]
  until parser.token == "end"
  return all[1], all
end
