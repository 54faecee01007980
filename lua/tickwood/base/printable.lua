-- Turns names and values into one line of valid UTF-8 that a terminal shows and never obeys.
local address = require("tickwood.core").host.address

local printable = {}

local MAX_ENTRIES, MAX_STRING = 8, 200

local NAMED_ESCAPES = { ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }

local WELL_FORMED = {
  "^[\194-\223][\128-\191]",
  "^\224[\160-\191][\128-\191]",
  "^[\225-\236\238\239][\128-\191][\128-\191]",
  "^\237[\128-\159][\128-\191]",
  "^\240[\144-\191][\128-\191][\128-\191]",
  "^[\241-\243][\128-\191][\128-\191][\128-\191]",
  "^\244[\128-\143][\128-\191][\128-\191]",
}

---Where the character of several bytes that begins at `at` ends, or nil if it is not UTF-8.
---@param text string
---@param at integer
---@return integer?
function printable.character_end(text, at)
  for _, pattern in ipairs(WELL_FORMED) do
    local _, last = text:find(pattern, at)
    if last then
      return last
    end
  end
  return nil
end

local function escape_byte(byte)
  return NAMED_ESCAPES[byte] or ("\\x%02X"):format(byte:byte())
end

local function escape_bytes(bytes)
  return (bytes:gsub(".", escape_byte))
end

-- Takes a byte above ASCII and the continuation bytes after it.
local function escape_unless_character(bytes)
  -- These are controls, break the line, or reverse the direction of the text around them.
  local is_obeyed = bytes:find("^\194[\128-\159]")
    or bytes:find("^\226\128[\168-\174]")
    or bytes:find("^\226\129[\166-\169]")
  local last = not is_obeyed and printable.character_end(bytes, 1) or 0
  return bytes:sub(1, last) .. escape_bytes(bytes:sub(last + 1))
end

---Escapes control characters and bytes that are not UTF-8.
---@param text string
---@return string
function printable.line(text)
  if not text:find("[^ -~]") then
    return text
  end
  text = text:gsub("[^ -~\128-\255]", escape_byte)
  return (text:gsub("[\128-\255][\128-\191]*", escape_unless_character))
end

---As `line`, but keeps line breaks and tabs, for messages and tracebacks.
---@param text string
---@return string
function printable.lines(text)
  return (text:gsub("[^\n\t]+", printable.line))
end

---The shortest text that reads back as the number, the same on both Luas.
---@param number number
---@return string
function printable.number(number)
  if number ~= number then
    return "nan"
  end
  local text = tostring(number):gsub("%.0$", "")
  for digits = 15, 17 do
    if tonumber(text) == number then
      break
    end
    text = ("%." .. digits .. "g"):format(number)
  end
  return text
end

---Seconds to the millisecond, such as "1.2 s".
---@param seconds number
---@return string
function printable.seconds(seconds)
  if seconds > 0 and seconds < 0.001 then
    return ("%.2g s"):format(seconds)
  end
  return ("%.3f"):format(seconds):gsub("%.?0+$", "") .. " s"
end

local function key_order(a, b)
  if type(a) ~= type(b) then
    return type(a) < type(b)
  elseif type(a) == "number" or type(a) == "string" then
    return a < b
  end
  return address(a) < address(b)
end

local function table_text(contents, depth, limit)
  if depth <= 0 then
    return next(contents) == nil and "{}" or "{...}"
  end
  local keys, parts = {}, {}
  for key in next, contents do
    keys[#keys + 1] = key
  end
  table.sort(keys, key_order)
  for index, key in ipairs(keys) do
    if index > limit then
      parts[index] = ("... %d more"):format(#keys - limit)
      break
    end
    local prefix = ""
    if type(key) == "string" and key:find("^[%a_][%w_]*$") then
      prefix = key .. " = "
    elseif not rawequal(key, index) then
      prefix = ("[%s] = "):format(printable.value(key, 0))
    end
    parts[index] = prefix .. printable.value(rawget(contents, key), depth - 1, limit)
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

---Any value, much as it is written in Lua. Long strings and tables are cut short.
---@param value any
---@param depth? integer How many levels of tables to open; 1 by default.
---@param limit? integer How many entries of each to show.
---@return string
function printable.value(value, depth, limit)
  if type(value) == "number" then
    return printable.number(value)
  elseif type(value) == "string" then
    local shown = printable.line((value:sub(1, MAX_STRING):gsub('["\\]', "\\%0")))
    return '"' .. shown .. (#value > MAX_STRING and '"...' or '"')
  end
  local metatable = getmetatable(value)
  local shows_itself = type(metatable) == "table" and rawget(metatable, "__tostring")
  if type(value) == "table" and not shows_itself then
    return table_text(value, depth or 1, limit or MAX_ENTRIES)
  end
  local ok, text = pcall(tostring, value)
  if not ok or type(text) ~= "string" then
    return type(value)
  end
  return printable.line(text:match("[^\n]*"):sub(1, MAX_STRING))
end

return printable
