-- The breakpoints of a session: a node's start, or its ending with a status, for one agent or for
-- every agent of a tree.
local core = require("tickwood.core")
local crowd = require("tickwood.debugger.crowd")
local json = require("tickwood.json")
local places = require("tickwood.debugger.places")
local printable = require("tickwood.base.printable")
local routes = require("tickwood.debugger.routes")

---@class tickwood.debugger.Breakpoint
---@field id integer
---@field on string
---@field path string
---@field nodes table<table, integer|false> Its node in each tree that it has been followed into, or false.
---@field route tickwood.debugger.Turn[] To that node, in the latest of those trees.
---@field steps tickwood.debugger.Step[] From that node on, if it is inside a Subtree.
---@field tree string What the list of agents calls its tree.
---@field awaits? {name: string?} For one from an earlier run of the game, until its agent or tree is here.
---@field agent? any Without one, it holds for every agent.
---@field condition? tickwood.debugger.Condition
---@field fault? string
---@field lost? boolean Whether a Reload has found no place for it.

---@class tickwood.debugger.Breakpoints
---@field list tickwood.debugger.Breakpoint[]
---@field version integer Counts the changes.
---@field roster tickwood.debugger.Roster
local Breakpoints = {}
Breakpoints.__index = Breakpoints

---@param roster tickwood.debugger.Roster
---@return tickwood.debugger.Breakpoints
function Breakpoints.new(roster)
  return setmetatable({ list = {}, version = 0, roster = roster }, Breakpoints)
end

---@param breakpoint table All of one but its `id`.
function Breakpoints:enlist(breakpoint)
  self.version = self.version + 1
  breakpoint.id, self.list[#self.list + 1] = self.version, breakpoint
end

---@param agent any
---@param node integer
---@param on string
---@param all boolean Whether it is for every agent of that one's tree.
---@param condition? tickwood.debugger.Condition
function Breakpoints:add(agent, node, on, all, condition)
  local program, own, steps = core.own_program(agent), places.of(places.chart(agent), node)
  self:enlist({
    on = on,
    path = printable.line(core.path(core.program(agent), node)),
    nodes = { [program] = own },
    route = routes.to(program, own),
    steps = steps,
    tree = select(2, self.roster:names(agent)),
    agent = not all and agent or nil,
    condition = condition,
  })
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
  local program = core.own_program(agent)
  local own = own_node(breakpoint, agent, program)
  if not own or program == core.program(agent) and not breakpoint.steps[1] then
    return own
  end
  local node, is_lost = places.find(places.chart(agent), own, breakpoint.steps)
  if is_lost then
    breakpoint.nodes[program], breakpoint.lost = false, true
  end
  return node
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
    local is_for_all = not (breakpoint.agent or breakpoint.awaits and breakpoint.awaits.name)
    if is_for_all and (not program or breakpoint.nodes[program]) then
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

-- Puts it on a node of the tree that the agent has come to run; 0 if there is none for it.
function Breakpoints:settle(breakpoint, agent, node)
  local program = core.own_program(agent)
  breakpoint.nodes[program], breakpoint.lost = node > 0 and node, breakpoint.lost or node == 0
  for _, step in ipairs(breakpoint.steps) do
    step.doubted = true
  end
  local number = node_for(breakpoint, agent)
  if node > 0 then
    breakpoint.route, breakpoint.tree =
      routes.to(program, node), select(2, self.roster:names(agent))
  end
  if number then
    breakpoint.path = printable.line(core.path(core.program(agent), number))
  end
  self.version = self.version + 1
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
      breakpoint.nodes = breakpoint.agent and {} or breakpoint.nodes
      self:settle(breakpoint, agent, moved[before])
    end
  end
end

---@return boolean
function Breakpoints:any_waiting()
  for _, breakpoint in ipairs(self.list) do
    if breakpoint.awaits then
      return true
    end
  end
  return false
end

---Gives an agent those from an earlier run that wait for its name, or for its tree's.
---@param agent any
function Breakpoints:offer(agent)
  for _, breakpoint in ipairs(self.list) do
    local awaits, program = breakpoint.awaits, core.own_program(agent)
    if awaits and breakpoint.nodes[program] == nil then
      local name, tree = self.roster:names(agent)
      if awaits.name == name then
        breakpoint.agent, breakpoint.awaits = agent, nil
      end
      if breakpoint.agent or not awaits.name and tree == breakpoint.tree then
        self:settle(breakpoint, agent, routes.follow(program, breakpoint.route))
      end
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
    if breakpoint.awaits and next(breakpoint.nodes) then
      breakpoint.awaits, self.version = nil, self.version + 1
    end
    breakpoint.lost = false
  end
end

local function place_of(breakpoint)
  local steps = json.array()
  for index, step in ipairs(breakpoint.steps) do
    steps[index] = { job = step.job, called = step.called, route = step.route }
  end
  return { tree = breakpoint.tree, route = breakpoint.route, steps = steps }
end

---The message that lists them, for a page that shows `watch`.
---@param watch? tickwood.debugger.Watch
---@return table
function Breakpoints:message(watch)
  local rows = json.array()
  for index, breakpoint in ipairs(self.list) do
    local row = { id = breakpoint.id, on = breakpoint.on, path = breakpoint.path }
    row.node = watch and crowd.is_alive(watch.agent) and node_for(breakpoint, watch.agent) or nil
    row.condition = breakpoint.condition and printable.line(breakpoint.condition.source)
    row.fault, row.place = breakpoint.fault, place_of(breakpoint)
    if breakpoint.awaits then
      row.waiting, row.name = true, breakpoint.awaits.name
    elseif crowd.is_alive(breakpoint.agent) then
      row.agent, row.name = self.roster:identify(breakpoint.agent)
    end
    rows[index] = row
  end
  return { type = "breakpoints", breakpoints = rows }
end

return Breakpoints
