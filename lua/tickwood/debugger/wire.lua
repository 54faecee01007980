-- Trace records as JSON, and back from the page for Explain. docs/formats.md gives the format.
-- It reuses its tables, since garbage made in each frame would have Lua collect the game's heap.
local json = require("tickwood.json")
local literal = require("tickwood.debugger.literal")
local printable = require("tickwood.base.printable")

local wire = {}

local WITHOUT_NUMBER = {
  visit = true,
  start = true,
  result = true,
  read = true,
  write = true,
  part = true,
  answer = true,
}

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

local fields, texts = {}, {}

local function encode_record(record)
  fields.type, fields.node, fields.detail = record.type, record.node, record.detail
  fields.key, fields.expression, fields.value = record.key, record.expression, pack(record.value)
  fields.number = not WITHOUT_NUMBER[record.type] and pack(record.number) or nil
  return json.encode(fields)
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

---Some of a list of records, to be given to `frame`.
---@param records tickwood.Record[]
---@param first integer
---@param last integer
---@return string
function wire.encode(records, first, last)
  for index = first, last do
    texts[index] = text_of(records[index])
  end
  return table.concat(texts, ",", first, last)
end

---The message that carries one frame.
---@param records string
---@param rest? table The frame's other fields, which must not be empty.
---@return string
function wire.frame(records, rest)
  local ending = rest and "," .. json.encode(rest):sub(2) or "}"
  return '{"type":"frame","records":[' .. records .. "]" .. ending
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

---A message of several lines, such as an error with its traceback, as JSON can carry it.
---@param text string
---@return string
function wire.text(text)
  return printable.lines((text:gsub("\t", "  ")))
end

return wire
