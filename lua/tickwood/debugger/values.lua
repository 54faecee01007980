-- Looks into the values on a blackboard for the page, and warns of an edit that may be a slip.
-- Like `literal`, it runs no metamethod.
local address = require("tickwood.core").host.address
local json = require("tickwood.json")
local literal = require("tickwood.debugger.literal")
local printable = require("tickwood.base.printable")

local values = {}

local MOST_ROWS = 3200

local function key_text(key)
  if type(key) == "string" and key:find("^[%a_][%w_]*$") then
    return key
  end
  return type(key) == "table" and ("[%s]"):format(address(key))
    or ("[%s]"):format((literal.show(key)))
end

values.key_text = key_text

local function in_order(a, b)
  if type(a) ~= type(b) then
    return type(a) < type(b)
  elseif type(a) == "number" or type(a) == "string" then
    return a < b
  end
  return key_text(a) < key_text(b)
end

local function child_of(contents, shown)
  local direct = rawget(contents, tonumber(shown:match("^%[(%d+)%]$") or "") or shown)
  if direct ~= nil then
    return direct
  end
  for key, value in next, contents do
    if key_text(key) == shown then
      return value
    end
  end
  return nil
end

---The first entries of the table that `path` leads to from `value`.
---@param value any
---@param path any[] Keys, as the rows have shown them.
---@param count integer
---@return {rows: {key: string, text: string}[], more: boolean}
function values.contents(value, path, count)
  for _, shown in ipairs(path) do
    value = type(value) == "table" and child_of(value, tostring(shown))
  end
  if type(value) ~= "table" then
    error("that is no longer a table", 0)
  end
  local keys, rows, more = {}, json.array(), false
  for key in next, value do
    more = #keys >= math.min(count, MOST_ROWS)
    if more then
      break
    end
    keys[#keys + 1] = key
  end
  table.sort(keys, in_order)
  for index, key in ipairs(keys) do
    rows[index] = { key = key_text(key), text = (literal.show(rawget(value, key), 1)) }
  end
  return { rows = rows, more = more }
end

local KINDS = { string = "text", boolean = "true or false", userdata = "an object" }

local function kind_of(value)
  return KINDS[type(value)] or ("a " .. type(value))
end

---Why setting the key may not be what the user means, if there is a reason.
---@param board tickwood.Blackboard
---@param key string
---@param value any
---@param adding boolean Whether the user takes the key for a new one.
---@return string?
function values.warning(board, key, value, adding)
  local old, name = board:Get(key), printable.line(key)
  if adding and (key:find("^%s") or key:find("%s$")) then
    return ('The key "%s" begins or ends with a space.'):format(name)
  elseif old == nil then
    return nil
  elseif adding then
    return ("%s is already set, to %s."):format(name, (literal.show(old, 0)))
  elseif value == nil then
    return ("This removes %s, which the game may need."):format(name)
  elseif type(value) ~= type(old) then
    return ("%s is %s, and this makes it %s."):format(name, kind_of(old), kind_of(value))
  elseif not select(2, literal.show(old)) then
    return ("%s holds more than is shown, and all of it would be replaced."):format(name)
  end
  return nil
end

return values
