-- The words for the values in a trace.
local printable = require("tickwood.base.printable")

local values = {}

---A record's value. An object is shown by the name that it had then.
---@param value any
---@return string
function values.show(value)
  if type(value) ~= "table" then
    return printable.value(value)
  end
  return type(value.name) == "string" and printable.line(value.name) or "an object"
end

---Such as "a, b and c".
---@param parts string[]
---@return string
function values.join(parts)
  if #parts < 2 then
    return parts[1] or ""
  end
  return table.concat(parts, ", ", 1, #parts - 1) .. " and " .. parts[#parts]
end

local function has_word(text, word)
  local from, to = text:find(word, 1, true)
  while from do
    if not (text:sub(from - 1, from - 1) .. text:sub(to + 1, to + 1)):find("[%w_]") then
      return true
    end
    from, to = text:find(word, to + 1, true)
  end
  return false
end

-- Beside "target.hp = 3", there is nothing to learn from "target = an object".
local function is_only_a_way(records, index)
  local record = records[index]
  if type(record.value) ~= "table" or record.value.name or record.type == "write" then
    return false
  end
  for later = index + 1, #records do
    local other = records[later]
    if other.type == "part" and other.key ~= record.key and has_word(other.key, record.key) then
      return true
    end
  end
  return false
end

---Such as "a = 1 and b.hp = 2", for read, part or write records; empty if there are none. A part
---that gave another value when it was read again, as a function may, is shown with each.
---@param records tickwood.Record[]
---@return string
function values.list(records)
  local parts, places, told = {}, {}, {}
  for index, record in ipairs(records) do
    local key = record.key or ""
    local text = ("%s = %s"):format(printable.line(key), values.show(record.value))
    if record.type == "write" then
      places[key] = places[key] or #parts + 1
      parts[places[key]] = text
    elseif not told[text] and not is_only_a_way(records, index) then
      parts[#parts + 1] = text
    end
    told[text] = true
  end
  return values.join(parts)
end

return values
