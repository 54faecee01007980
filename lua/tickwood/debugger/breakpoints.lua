-- The breakpoints of a session: a node's start, or its ending with a status, for one agent or for
-- every agent of a tree.
local core = require("tickwood.core")
local crowd = require("tickwood.debugger.crowd")
local json = require("tickwood.json")
local places = require("tickwood.debugger.places")
local printable = require("tickwood.base.printable")

---@class tickwood.debugger.Breakpoint
---@field id integer
---@field on string
---@field path string
---@field nodes table<table, integer|false> Its node in each tree that it has been followed into, or false.
---@field way? string From that node on, if it is inside a Subtree.
---@field agent? any Without one, it holds for every agent.
---@field condition? tickwood.debugger.Condition
---@field fault? string
---@field lost? boolean Whether a Reload has found no place for it.

---@class tickwood.debugger.Breakpoints
---@field list tickwood.debugger.Breakpoint[]
---@field version integer Counts the changes.
local Breakpoints = {}
Breakpoints.__index = Breakpoints

local OCCASIONS = { start = true, success = true, failure = true, error = true, halt = true }

---@return tickwood.debugger.Breakpoints
function Breakpoints.new()
  return setmetatable({ list = {}, version = 0 }, Breakpoints)
end

---@param agent any
---@param node integer
---@param on string
---@param all boolean Whether it is for every agent of that one's tree.
---@param condition? tickwood.debugger.Condition
function Breakpoints:add(agent, node, on, all, condition)
  if not OCCASIONS[on] then
    error("a breakpoint is on one of start, success, failure, error, halt", 0)
  end
  local program = core.program(agent)
  local own, way = places.of(program, node)
  self.version = self.version + 1
  self.list[#self.list + 1] = {
    id = self.version,
    on = on,
    path = printable.line(core.path(program, node)),
    nodes = { [core.own_program(agent)] = own },
    way = way,
    agent = not all and agent or nil,
    condition = condition,
  }
end

---@param id integer
function Breakpoints:remove(id)
  for index = #self.list, 1, -1 do
    if self.list[index].id == id then
      table.remove(self.list, index)
      self.version = self.version + 1
    end
  end
end

local function own_node(breakpoint, agent, program)
  return (breakpoint.agent or agent) == agent and breakpoint.nodes[program] or nil
end

local function node_for(breakpoint, agent)
  local own_program = core.own_program(agent)
  local own = own_node(breakpoint, agent, own_program)
  if not own then
    return nil
  end
  local program = core.program(agent)
  if program == own_program and not breakpoint.way then
    return own
  end
  return places.find(program, own, breakpoint.way)
end

---Whether there is one for this agent alone.
---@param agent any
---@return boolean
function Breakpoints:any_for(agent)
  for _, breakpoint in ipairs(self.list) do
    if breakpoint.agent == agent then
      return true
    end
  end
  return false
end

---Whether there is one for every agent of this program, or else of any.
---@param program? table
---@return boolean
function Breakpoints:any_for_all(program)
  for _, breakpoint in ipairs(self.list) do
    if not breakpoint.agent and (not program or breakpoint.nodes[program]) then
      return true
    end
  end
  return false
end

function Breakpoints:passes(breakpoint, agent, node)
  if not breakpoint.condition then
    return true
  end
  local holds, fault = breakpoint.condition:holds(agent, node)
  if fault ~= breakpoint.fault then
    breakpoint.fault, self.version = fault, self.version + 1
  end
  return holds
end

---The first that the agent's records from `cursor` on set off.
---@param agent any
---@param cursor integer
---@return {node: integer, on: string}?
function Breakpoints:hit(agent, cursor)
  local hit, earliest = nil, math.huge
  for _, breakpoint in ipairs(self.list) do
    local node = node_for(breakpoint, agent)
    local at = node and core.happened(agent, cursor, node, breakpoint.on)
    if at and at < earliest and self:passes(breakpoint, agent, node) then
      hit, earliest = { node = node, on = breakpoint.on }, at
    end
  end
  return hit
end

---Follows an agent's nodes into its new program, by Reload's own matching.
---@param agent any
---@param old table
---@param new table
function Breakpoints:follow(agent, old, new)
  local moved
  for _, breakpoint in ipairs(self.list) do
    local before = own_node(breakpoint, agent, old)
    if before and breakpoint.nodes[new] == nil then
      moved = moved or core.match(old, new)
      local node = moved[before] > 0 and moved[before]
      breakpoint.nodes = breakpoint.agent and {} or breakpoint.nodes
      breakpoint.nodes[new], breakpoint.lost = node, not node
      if node and not breakpoint.way then
        breakpoint.path = printable.line(core.path(new, node))
      end
      self.version = self.version + 1
    end
  end
end

local function is_in_use(breakpoint, subject)
  local used = false
  crowd.each(breakpoint.agent or subject, function(agent)
    used = used or breakpoint.nodes[core.own_program(agent)]
  end)
  return used
end

---Drops those whose agent or node is gone, and tells of the latter.
---@param subject any
---@param notices tickwood.debugger.Notices
function Breakpoints:prune(subject, notices)
  for index = #self.list, 1, -1 do
    local breakpoint = self.list[index]
    local dropped = breakpoint.lost and not is_in_use(breakpoint, subject)
    if dropped then
      local form = "The breakpoint on the %s of %s was dropped: the new tree has no such node."
      notices:add("note", form:format(breakpoint.on, breakpoint.path))
    end
    if dropped or breakpoint.agent and not crowd.is_alive(breakpoint.agent) then
      table.remove(self.list, index)
      self.version = self.version + 1
    end
    breakpoint.lost = false
  end
end

---The message that lists them, for a page that shows `watch`.
---@param roster tickwood.debugger.Roster
---@param watch? tickwood.debugger.Watch
---@return table
function Breakpoints:message(roster, watch)
  local rows = json.array()
  for index, breakpoint in ipairs(self.list) do
    local row = { id = breakpoint.id, on = breakpoint.on, path = breakpoint.path }
    row.node = watch and crowd.is_alive(watch.agent) and node_for(breakpoint, watch.agent) or nil
    row.condition = breakpoint.condition and printable.line(breakpoint.condition.source)
    row.fault = breakpoint.fault
    if crowd.is_alive(breakpoint.agent) then
      row.agent, row.name = roster:identify(breakpoint.agent)
    end
    rows[index] = row
  end
  return { type = "breakpoints", breakpoints = rows }
end

return Breakpoints
