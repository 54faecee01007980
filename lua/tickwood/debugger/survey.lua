-- Goes round a world for its problems, a few agents in each frame, so that a crowd causes no
-- stutter; and takes its census.
local core = require("tickwood.core")
local crowd = require("tickwood.debugger.crowd")
local json = require("tickwood.json")
local monitor = require("tickwood.inspect.monitor")
local printable = require("tickwood.base.printable")

---@class tickwood.debugger.Survey
---@field world any
---@field roster tickwood.debugger.Roster
---@field problems string The message that tells of the last whole round's.
---@field round? {cursor: integer?, worst: table[], total: integer}
---@field due number
---@field note function Takes a problem into the round.
local Survey = {}
Survey.__index = Survey

local AGENTS_A_POLL, ROUND_SECONDS, MOST_LISTED = 200, 0.5, 50

local function problems_message(worst, total, monitored)
  local rows = json.array(worst)
  return json.encode({ type = "problems", problems = rows, total = total, monitored = monitored })
end

function Survey:consider(agent, kind, node, seconds, count)
  local worst = self.round.worst
  local place = #worst + 1
  self.round.total = self.round.total + 1
  while place > 1 do
    local other = worst[place - 1]
    if not monitor.is_worse(kind, seconds, count, other.kind, other.seconds, other.count) then
      break
    end
    place = place - 1
  end
  if place <= MOST_LISTED then
    local problem = monitor.describe(agent, kind, node, seconds, count) --[[@as table]]
    problem.agent, problem.name = self.roster:identify(agent)
    problem.node, problem.path = node, printable.line(problem.path)
    problem.message = printable.line(problem.message:match("[^\n]*"))
    table.insert(worst, place, problem)
    worst[MOST_LISTED + 1] = nil
  end
end

---@param subject any
---@param roster tickwood.debugger.Roster
---@return tickwood.debugger.Survey
function Survey.new(subject, roster)
  local self = setmetatable({ world = subject, roster = roster, due = 0 }, Survey)
  self.problems = problems_message({}, 0, core.type(subject) == "world")
  self.note = function(...)
    self:consider(...)
  end
  return self
end

---@param now number
function Survey:advance(now)
  if not (self.round or now >= self.due) or not crowd.is_living_world(self.world) then
    return
  end
  local round, world = self.round or { worst = {}, total = 0 }, self.world
  self.round = round
  round.cursor = core.each_problem(world, self.note, round.cursor, AGENTS_A_POLL)
  if not round.cursor then
    self.problems = problems_message(round.worst, round.total, core.monitoring(world))
    self.round, self.due = nil, now + ROUND_SECONDS
  end
end

---The message that says how many agents are in each leaf of a watched agent's tree.
---@param watch tickwood.debugger.Watch
---@return table
function Survey:census_of(watch)
  local counts = json.array()
  local by_node = crowd.is_living_world(self.world) and core.census(self.world, watch.program)
  for node, count in pairs(by_node or {}) do
    counts[#counts + 1] = { node = node, count = count }
  end
  return { type = "census", tree = watch.tree.id, counts = counts }
end

return Survey
