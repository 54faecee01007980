-- Trace records as JSON, and back from the page for Explain. docs/debugger.md gives the format.
local json = require("tickwood.json")
local literal = require("tickwood.debugger.literal")
local printable = require("tickwood.printable")

local wire = {}

-- JSON lacks NaN and the infinities, and JavaScript would round a large integer.
local function pack(value)
  if type(value) ~= "number" or (value > -2 ^ 53 and value < 2 ^ 53) then
    return value
  end
  return { number = printable.number(value) }
end

local function unpack_number(value)
  if type(value) == "table" and type(value.number) == "string" then
    return literal.parse(value.number)
  end
  return value
end

-- Nearly all records are of the first two shapes, for which a JSON library is several times slower.
local function encode_record(record)
  local kind = record.type
  if kind == "visit" or kind == "start" then
    return '{"type":"' .. kind .. '","node":' .. record.node .. "}"
  elseif kind == "result" then
    return '{"type":"result","node":' .. record.node .. ',"detail":"' .. record.detail .. '"}'
  end
  return json.encode({
    type = kind,
    node = record.node,
    detail = record.detail,
    key = record.key,
    number = pack(record.number),
    value = pack(record.value),
  })
end

---The message that carries one frame.
---@param frame table
---@return string
function wire.frame(frame)
  local records, rest = {}, { type = "frame" }
  for index, record in ipairs(frame.records) do
    records[index] = encode_record(record)
  end
  for key, value in pairs(frame) do
    rest[key] = key ~= "records" and value or nil
  end
  return '{"records":[' .. table.concat(records, ",") .. "]," .. json.encode(rest):sub(2)
end

---Restores, in place, records that the page has sent back.
---@param records table[]
---@return tickwood.Record[]
function wire.records(records)
  for _, record in ipairs(records) do
    record.number, record.value = unpack_number(record.number), unpack_number(record.value)
  end
  return records
end

return wire
