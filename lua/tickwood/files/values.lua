-- The plain data in a tree file, whether it came from JSON or from a Lua table.
local arguments = require("tickwood.base.arguments")
local printable = require("tickwood.base.printable")

local values = {}

local DEEPEST = 256

local getmetatable, next, rawget, type = getmetatable, next, rawget, type

-- The name of each metatable that has been met, or false.
local MARKS = setmetatable({ [false] = false }, {
  __mode = "k",
  __index = function(marks, metatable)
    if type(metatable) == "table" then
      marks[metatable] = rawget(metatable, "__name") or false
      return marks[metatable]
    end
  end,
})

local function mark_of(value)
  return MARKS[getmetatable(value) or false]
end

-- A large file's lists and objects stay unread until they are needed, so that what no node uses
-- takes no memory. Indexing one reads it, and so does each function here that answers yes or returns it.
local UNREAD = "json.unread"

local function open(value)
  if mark_of(value) == UNREAD then
    getmetatable(value).open(value)
  end
  return value
end

---How many members a list or an object has that is still unread, and whether it is a list.
---@param value any
---@return integer count 0 for any other value
---@return boolean? is_list
function values.unread(value)
  if mark_of(value) == UNREAD then
    return getmetatable(value).peek(value)
  end
  return 0, nil
end

---@param value any
---@return boolean
function values.is_null(value)
  return type(value) == "userdata" and mark_of(value) == "json.null"
end

---The value, or nil for JSON's null.
---@param value any
---@return any
function values.given(value)
  local value_type = type(value)
  if value_type == "table" then
    return open(value)
  elseif value_type == "userdata" and values.is_null(value) then
    return nil
  end
  return value
end

---Whether a value is a JSON array, or a plain Lua table whose keys are 1 to n.
---@param value any
---@return boolean
function values.is_list(value)
  if type(value) ~= "table" then
    return false
  end
  local metatable = getmetatable(value)
  if metatable then
    local mark = MARKS[metatable]
    return mark == "json.array"
      or mark == UNREAD and select(2, values.unread(value)) and open(value) ~= nil
  end
  local count = 0
  for _ in pairs(value) do
    count = count + 1
    if type(value[count]) == "nil" then
      return false
    end
  end
  return true
end

---Whether a value is a JSON object, or a plain Lua table with no list part.
---@param value any
---@return boolean
function values.is_object(value)
  if type(value) ~= "table" then
    return false
  elseif getmetatable(value) then
    return select(2, values.unread(value)) == false and open(value) ~= nil
  end
  return not value[1] and value[1] == nil
end

---Whether a value is a table of data, and not one with a metatable, such as an entity.
---@param value any
---@return boolean
function values.is_data(value)
  local metatable = type(value) == "table" and (getmetatable(value) or nil)
  local mark = metatable and MARKS[metatable]
  return metatable == nil or mark == "json.array" or mark == UNREAD and open(value) ~= nil
end

---Reads all of a value that a node will keep, since an unread part holds the whole file.
---@param value any
---@param depth? integer
---@return any value
function values.whole(value, depth)
  if values.is_data(value) and (depth or 0) <= DEEPEST then
    for _, item in next, value do
      if type(item) == "table" then
        values.whole(item, (depth or 0) + 1)
      end
    end
  end
  return value
end

---An object's entries, where anything else has none. Editors write null or [] for an empty one.
---@param value any
---@return table
function values.object(value)
  return values.is_object(value) and value or {}
end

---A deep copy, with nil for null. Tables with a metatable, such as entities, are not copied.
---@param value any
---@param depth? integer
---@return any
function values.copy(value, depth)
  if not values.is_data(value) then
    return values.given(value)
  elseif (depth or 0) > DEEPEST then
    error("a value is nested deeper than the limit of 256 levels", 0)
  end
  local copy = {}
  for key, item in next, value do
    local item_type = type(item)
    local is_scalar = item_type == "number" or item_type == "string"
    copy[key] = is_scalar and item or values.copy(item, (depth or 0) + 1)
  end
  return copy
end

---A table's string keys, sorted, so that messages and output do not depend on hashing.
---@param map table
---@return string[]
function values.keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = type(key) == "string" and key or nil
  end
  table.sort(keys)
  return keys
end

---A set of the words in a string.
---@param words string
---@return table<string, boolean>
function values.set(words)
  local set = {}
  for word in words:gmatch("%S+") do
    set[word] = true
  end
  return set
end

---A short account of a value, for a message.
---@param value any
---@return string
function values.show(value)
  if values.is_null(value) then
    return "null"
  elseif mark_of(value) == "json.array" or select(2, values.unread(value)) then
    return "a list"
  elseif mark_of(value) == UNREAD then
    return "a table"
  end
  return type(value) == "nil" and "nothing" or arguments.show(value)
end

---A message that a file gives, as text.
---@param value any
---@return string
function values.text(value)
  return type(value) == "table" and printable.value(value) or tostring(value or "")
end

---The shortest text that reads back as this number, and as a float if it is one.
---@param number number
---@return string
function values.numeral(number)
  local subtype = math.type and math.type(number)
  if subtype == "integer" then
    return tostring(number)
  end
  local text
  for digits = 15, 17 do
    text = ("%." .. digits .. "g"):format(number)
    if tonumber(text) == number then
      break
    end
  end
  -- The host may have set a locale with a decimal comma.
  text = text:gsub(",", ".")
  return subtype and text:find("^-?%d+$") and text .. ".0" or text
end

---A finite number from a number or its text; else nil.
---@param value any
---@return number?
function values.number(value)
  local value_type = type(value)
  local number = value_type == "string" and tonumber(value) or value_type == "number" and value
  return number and number - number == 0 and number or nil
end

return values
