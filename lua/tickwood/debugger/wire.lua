-- Trace records as JSON, and back from the page for Explain. docs/debugger.md gives the format.
local json = require("tickwood.json")
local literal = require("tickwood.debugger.literal")
local printable = require("tickwood.base.printable")

local wire = {}

local WITHOUT_NUMBER =
  { visit = true, start = true, result = true, read = true, part = true, write = true }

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

local function encode_record(record)
  return json.encode({
    type = record.type,
    node = record.node,
    detail = record.detail,
    key = record.key,
    expression = record.expression,
    number = not WITHOUT_NUMBER[record.type] and pack(record.number) or nil,
    value = pack(record.value),
  })
end

-- Nearly all records say no more than a word and a node, and come again in every tick.
local known = { visit = {}, start = {}, running = {}, success = {}, failure = {} }

local function text_of(record)
  local by_node = known[record.type == "result" and record.detail or record.type]
  local text = by_node and by_node[record.node] or encode_record(record)
  if by_node then
    by_node[record.node] = text
  end
  return text
end

---The message that carries one frame.
---@param frame table
---@return string
function wire.frame(frame)
  local records, rest = {}, { type = "frame" }
  for index, record in ipairs(frame.records) do
    records[index] = text_of(record)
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
