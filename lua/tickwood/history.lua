-- Starts and stops an agent's trace, and reads it back tick by tick.
local printable = require("tickwood.printable")

local history = {}

---@class tickwood.Record
---@field type string
---@field node? integer
---@field detail? integer|string
---@field number? number
---@field key? string
---@field value? any

---@class tickwood.TracedTick
---@field tick integer Its count, from 1.
---@field time number The agent's clock.
---@field status string The root's answer; "waiting" if the tick was cut short.
---@field records tickwood.Record[] From its "tick" record up to the next.

---@class tickwood.HistoryNode
---@field node integer
---@field name? string
---@field path string
---@field status string
---@field started boolean
---@field halted boolean

---@class tickwood.HistoryTick: tickwood.TracedTick
---@field events {name: string, payload: any}[]
---@field nodes tickwood.HistoryNode[] Those visited or halted, in that order.

local MAX_CAPACITY = 2 ^ 24

local function options_fault(options)
  for key, value in pairs(options) do
    local shown = printable.value(value)
    if key == "capacity" then
      if type(value) ~= "number" or value % 1 ~= 0 or value < 1 or value > MAX_CAPACITY then
        return ("capacity must be a whole number from 1 to %d, not %s"):format(MAX_CAPACITY, shown)
      end
    elseif key ~= "profile" then
      return ("unknown option %s; the options are capacity and profile"):format(
        printable.value(key)
      )
    elseif type(value) ~= "boolean" then
      return "profile must be true or false, not " .. shown
    end
  end
  return nil
end

---Raises at the line that called `method`, unless `agent` is one.
---@param agent any
---@param method string
function history.expect_agent(agent, method)
  if require("tickwood.core").type(agent) ~= "agent" then
    error(("%s needs an agent; call it as agent:%s(...)"):format(method, method), 3)
  end
end

---Starts an empty trace, or with false stops it. `true` leaves a trace that is on as it is.
---@generic Agent
---@param agent Agent
---@param on? boolean|{capacity: integer?, profile: boolean?}
---@return Agent
function history.Trace(agent, on)
  history.expect_agent(agent, "Trace")
  local core = require("tickwood.core")
  if type(on) == "table" then
    local fault = options_fault(on)
    if fault then
      error("Trace: " .. fault, 2)
    end
    core.trace(agent, on)
  elseif on == false then
    core.trace(agent, false)
  elseif on ~= true and on ~= nil then
    error("Trace takes true, false or a table of options, not " .. printable.value(on), 2)
  elseif not core.tracing(agent) then
    core.trace(agent, {})
  end
  return agent
end

---Splits records into ticks. Those before the first "tick" record are the end of a tick whose
---beginning is lost, and are left out.
---@param records tickwood.Record[]
---@return tickwood.TracedTick[]
function history.group(records)
  local ticks, tick = {}, nil
  for _, record in ipairs(records) do
    if record.type == "tick" then
      tick = { tick = record.value, time = record.number, status = "waiting", records = {} }
      ticks[#ticks + 1] = tick
    end
    if tick then
      tick.records[#tick.records + 1] = record
      if record.type == "result" and record.node == 1 then
        tick.status = record.detail
      end
    end
  end
  return ticks
end

---The ticks that the agent's trace still holds, oldest first; none if it is not traced.
---@param agent any
---@return tickwood.TracedTick[]
function history.ticks(agent)
  local core = require("tickwood.core")
  return core.tracing(agent) and history.group((core.records(agent))) or {}
end

---Adds `events` and `nodes` to a tick.
---@param tick tickwood.TracedTick
---@param entries tickwood.OutlineNode[]
---@return tickwood.HistoryTick
function history.summarise(tick, entries)
  ---@cast tick tickwood.HistoryTick
  local seen = {}
  tick.events, tick.nodes = {}, {}
  for _, record in ipairs(tick.records) do
    local number = record.node
    local node = seen[number]
    if record.type == "event" then
      tick.events[#tick.events + 1] = { name = record.key, payload = record.value }
    elseif not node and entries[number] and (record.type == "visit" or record.type == "halt") then
      node = { node = number, status = "waiting", started = false, halted = false }
      node.name, node.path = entries[number].name, entries[number].path
      seen[number], tick.nodes[#tick.nodes + 1] = node, node
    end
    if node and record.type == "start" then
      node.started = true
    elseif node and record.type == "result" then
      node.status = record.detail
    elseif node and record.type == "halt" then
      node.status, node.halted = "waiting", true
    end
  end
  return tick
end

---The agent's recent ticks as plain data, oldest first.
---@param agent any
---@return tickwood.HistoryTick[]
function history.History(agent)
  history.expect_agent(agent, "History")
  local entries, ticks = require("tickwood.outline").of(agent), {}
  for index, tick in ipairs(history.ticks(agent)) do
    ticks[index] = history.summarise(tick, entries)
  end
  return ticks
end

return history
