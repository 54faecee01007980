-- Blackboard values as Lua literals, both ways. Nothing here runs code, not even a metamethod.
local address = require("tickwood.core").host.address
local printable = require("tickwood.base.printable")

local literal = {}

local SHOWN_DEPTH, SHOWN_ENTRIES, SHOWN_BYTES = 2, 12, 1000
local MAX_DEPTH = 32

local WORDS = { ["true"] = true, ["false"] = false, inf = math.huge, nan = 0 / 0 }
local ESCAPES = { n = "\n", r = "\r", t = "\t", ["\\"] = "\\", ['"'] = '"', ["'"] = "'" }

local number_type = rawget(math, "type") or type

local function show_number(number)
  local text = printable.number(number)
  -- Editing a float must not turn it into an integer.
  return number_type(number) == "float" and text:find("^%-?%d+$") and text .. ".0" or text
end

local function show_table(contents, depth)
  if depth == 0 and next(contents) ~= nil then
    return "{...}", false
  end
  local listed, keyed, count, exact = {}, {}, 0, debug.getmetatable(contents) == nil
  local function show(value)
    local text, whole = literal.show(value, depth - 1)
    count, exact = count + 1, exact and whole
    return text
  end
  while count < SHOWN_ENTRIES and rawget(contents, count + 1) ~= nil do
    listed[#listed + 1] = show(rawget(contents, count + 1))
  end
  local length, cut = #listed, false
  for key, value in next, contents do
    if not (type(key) == "number" and key <= length and listed[key]) then
      if length + #keyed == SHOWN_ENTRIES then
        cut = true
        break
      end
      local bare = type(key) == "string" and key:find("^[%a_][%w_]*$")
      keyed[#keyed + 1] = (bare and key or "[" .. show(key) .. "]") .. " = " .. show(value)
    end
  end
  table.sort(keyed)
  listed[#listed + 1] = keyed[1] and table.concat(keyed, ", ")
  listed[#listed + 1] = cut and "..." or nil
  return "{" .. table.concat(listed, ", ") .. "}", exact and not cut
end

---Takes a bounded time, however large the value.
---@param value any
---@param depth? integer How many levels of tables to open.
---@return string text
---@return boolean exact Whether `parse` gives an equal value back.
function literal.show(value, depth)
  local kind = type(value)
  if kind == "number" then
    return show_number(value), true
  elseif kind == "boolean" or kind == "nil" then
    return tostring(value), true
  elseif kind == "string" then
    local shown = printable.line((value:sub(1, SHOWN_BYTES):gsub('["\\]', "\\%0")))
    local exact = #value <= SHOWN_BYTES
    return '"' .. shown .. (exact and '"' or '"...'), exact
  elseif kind == "table" then
    return show_table(value, depth or SHOWN_DEPTH)
  end
  return ("<%s %s>"):format(kind, address(value)), false
end

local function fail(reader, problem)
  error(("at column %d: %s"):format(reader.at, problem), 0)
end

-- Moves past `pattern`, which has one capture, and the spaces before it.
local function take(reader, pattern)
  reader.at = reader.text:match("^%s*()", reader.at)
  local found, after = reader.text:match("^" .. pattern .. "()", reader.at)
  reader.at = after or reader.at
  return found
end

local function expect(reader, symbol)
  if not take(reader, "(%" .. symbol .. ")") then
    fail(reader, "expected " .. symbol)
  end
end

local function read_string(reader, quote)
  local text, parts = reader.text, {}
  while true do
    local stop = text:find("[\\" .. quote .. "]", reader.at)
    if not stop then
      fail(reader, "the text lacks its closing " .. quote)
    end
    parts[#parts + 1] = text:sub(reader.at, stop - 1)
    reader.at = stop + 1
    if text:sub(stop, stop) == quote then
      return table.concat(parts)
    end
    local hex = text:match("^x(%x%x)", reader.at)
    parts[#parts + 1] = hex and string.char(tonumber(hex, 16))
      or ESCAPES[text:sub(reader.at, reader.at)]
      or fail(reader, "unknown escape; write \\\\ for a backslash")
    reader.at = reader.at + (hex and 3 or 1)
  end
end

local function read_word(reader)
  local start = reader.at
  local word = take(reader, "(%-?[%d.]+[eE][-+]%d+)") or take(reader, "(%-?[%w_.]+)")
  if word == "nil" or WORDS[word] ~= nil then
    return WORDS[word]
  end
  local number = word == "-inf" and -math.huge or word and word:find("^%-?[%d.]") and tonumber(word)
  if not number then
    reader.at = start
    fail(reader, 'expected a number, true, false, nil, "text in quotes" or a {table} of those')
  end
  return number
end

local read_value

local function read_key(reader, depth)
  if not take(reader, "(%[)") then
    return take(reader, "([%a_][%w_]*)%s*=")
  end
  local key = read_value(reader, depth)
  if key == nil or key ~= key then
    fail(reader, "a key cannot be nil or nan")
  end
  expect(reader, "]")
  expect(reader, "=")
  return key
end

local function read_table(reader, depth)
  if depth > MAX_DEPTH then
    fail(reader, ("tables nest at most %d deep"):format(MAX_DEPTH))
  end
  local contents, length = {}, 0
  while not take(reader, "(})") do
    local key = read_key(reader, depth)
    if key == nil then
      length = length + 1
      key = length
    end
    contents[key] = read_value(reader, depth)
    if not take(reader, "([,;])") then
      expect(reader, "}")
      break
    end
  end
  return contents
end

function read_value(reader, depth)
  local opening = take(reader, "([\"'{])")
  if opening == "{" then
    return read_table(reader, depth + 1)
  elseif opening then
    return read_string(reader, opening)
  end
  return read_word(reader)
end

---Raises, with the column, unless `text` is one literal.
---@param text string
---@return any
function literal.parse(text)
  local reader = { text = text, at = 1 }
  local value = read_value(reader, 0)
  if take(reader, "()") <= #text then
    fail(reader, "expected nothing after the value; expressions are not evaluated")
  end
  return value
end

return literal
