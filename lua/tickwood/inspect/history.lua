-- Starts and stops an agent's trace, and reads it back tick by tick.
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local outline = require("tickwood.inspect.outline")
blame.exempt()

local history = {}

---@class tickwood.Record
---@field type string
---@field node? integer
---@field detail? integer|string
---@field number? number
---@field key? string
---@field value? any An object is `{address, name}`.
---@field expression? string The one that read `value`.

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

---Raises at the user's line unless `agent` is one that has not been destroyed.
---@param agent any
---@param method string
function history.expect_agent(agent, method)
  if core.type(agent) ~= "agent" then
    blame.raise(
      "%s: expected an agent, got %s; write agent:%s(...)",
      method,
      arguments.show(agent),
      method
    )
  end
  local alive, message = pcall(core.program, agent)
  if not alive then
    blame.raise("%s: %s", method, message)
  end
end

---Starts an empty trace, or with false stops it. `true` leaves a trace that is on as it is.
---@generic Agent
---@param agent Agent
---@param on? boolean|{capacity: integer?, profile: boolean?}
---@return Agent
function history.Trace(agent, on)
  history.expect_agent(agent, "Trace")
  if arguments.is_table(on) then
    local options = arguments.options("Trace", on, { capacity = "integer", profile = "boolean" })
    if options.capacity and (options.capacity < 1 or options.capacity > MAX_CAPACITY) then
      blame.raise("Trace: capacity must be from 1 to %d, got %s", MAX_CAPACITY, options.capacity)
    end
    core.trace(agent, options)
  elseif rawequal(on, false) then
    core.trace(agent, false)
  elseif not rawequal(on, true) and type(on) ~= "nil" then
    blame.raise("Trace: expected true, false or a table of options, got %s", arguments.show(on))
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
    local number = record.node or 0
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
  local entries, ticks = outline.shared(agent), {}
  for index, tick in ipairs(history.ticks(agent)) do
    ticks[index] = history.summarise(tick, entries)
  end
  return ticks
end

return history
