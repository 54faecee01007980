-- Turns what one agent does into frames, each as it happens, so that it has that tick's values.
local Boards = require("tickwood.debugger.boards")
local core = require("tickwood.core")
local json = require("tickwood.json")
local live = require("tickwood.inspect.explain.live")
local places = require("tickwood.debugger.places")
local trees = require("tickwood.debugger.trees")
local wire = require("tickwood.debugger.wire")

---@class tickwood.debugger.Watch
---@field agent any
---@field traces tickwood.debugger.Traces
---@field boards tickwood.debugger.Boards
---@field program table With what its Subtrees have chosen.
---@field own_program table
---@field chart tickwood.debugger.Chart
---@field tree tickwood.debugger.Tree
---@field moved? {from: integer, nodes: integer[], chosen: boolean} Where the last tree's nodes are in this one.
---@field changes integer Counts the frames.
---@field latest? string The records of the last tick.
---@field hit? table The breakpoint that it set off.
---@field error? string What it raised, in full.
---@field root_status string
---@field board_due number
---@field gone boolean?
local Watch = {}
Watch.__index = Watch

-- Between ticks, and always for more keys than this, the blackboards are read only so often.
local BOARD_SECONDS, FEW_KEYS = 0.1, 200

-- A trace counts from 1 whenever it starts again, so the ticks that were seen are counted here.
local ticks_seen = setmetatable({}, { __mode = "k" })
local records, extras = {}, {}

function Watch:adopt_tree()
  self.program, self.own_program = core.program(self.agent), core.own_program(self.agent)
  self.tree, self.chart = trees.of(self.agent), places.chart(self.agent)
  self.boards, self.latest = Boards.new(self.agent, self.tree.scopes), nil
  self.boards:changes()
end

-- Encodes the records from `cursor` on, or from the last tick among them, and tells if there is one.
function Watch:read(cursor)
  local _, _, count = core.records(self.agent, cursor, records)
  local first, agent = count, self.agent
  while first > 1 and records[first].type ~= "tick" do
    first = first - 1
  end
  local is_tick = count > 0 and records[first].type == "tick"
  if is_tick then
    local tick = records[first]
    ticks_seen[agent] = math.max((ticks_seen[agent] or 0) + 1, tick.value)
    tick.value = ticks_seen[agent]
    count = live.add_records(agent, self.tree.outline, records, count)
  end
  return wire.encode(records, math.max(first, 1), count), is_tick, count
end

---@param agent any
---@param traces tickwood.debugger.Traces
---@return tickwood.debugger.Watch
function Watch.new(agent, traces)
  local self = setmetatable({ agent = agent, traces = traces, changes = 0, board_due = 0 }, Watch)
  self.root_status = core.status(agent, 1)
  self:adopt_tree()
  if core.tracing(agent) then
    local text, is_tick = self:read(0)
    self.latest = is_tick and text or nil
  end
  if not traces:is_borrowed(agent) then
    traces:start_whole(agent)
  end
  return self
end

---Takes up the agent's tree, if a Reload or a Subtree has changed it since the last call.
function Watch:follow_tree()
  local chart, own, tree = self.chart, self.own_program, self.tree
  if core.program(self.agent) ~= self.program then
    self:adopt_tree()
    local nodes = places.match(chart, self.chart)
    self.moved = { from = tree.id, nodes = nodes, chosen = own == self.own_program }
  end
end

-- A walk that was cut short, and a wind-down, leave statuses that their records do not tell.
local function hides_statuses(count)
  for index = 1, count do
    if records[index].detail == "waiting" or records[index].type == "leaving" then
      return true
    end
  end
  return false
end

function Watch:statuses()
  local statuses = json.array()
  for node = 1, #self.tree.outline do
    statuses[node] = core.status(self.agent, node)
  end
  return statuses
end

---The frame of a tick or a halt that has just happened, and whether it is a tick.
---@param cursor integer
---@param now number
---@param exact boolean Whether the game may stand still after it, so that no value may be stale.
---@param hit? table
---@param message? string
---@return string, boolean
function Watch:frame(cursor, now, exact, hit, message)
  local text, is_tick, count = self:read(cursor)
  extras.board, extras.tables = nil, nil
  extras.hit, extras.error = hit, message and wire.text(message)
  extras.statuses = hides_statuses(count) and self:statuses() or nil
  if exact or now >= self.board_due or self.boards.count <= FEW_KEYS then
    self.board_due, extras.board, extras.tables = now + BOARD_SECONDS, self.boards:changes()
  end
  if extras.statuses then
    extras.board, extras.tables = self.boards:all()
  end
  if is_tick then
    self.latest, self.hit, self.error = text, hit, extras.error
  end
  self.root_status, self.changes = core.status(self.agent, 1), self.changes + 1
  return wire.frame(text, next(extras) and extras), is_tick
end

---A frame of what the game has written between ticks, if it is time to look and it has.
---@param now number
---@return string?
function Watch:board_frame(now)
  if now < self.board_due then
    return nil
  end
  local keys, tables = self.boards:changes()
  self.board_due = now + BOARD_SECONDS
  return (keys or tables) and wire.frame("", { board = keys, tables = tables })
end

---Whether statuses have changed with no record of it: by Reset, by Restore, or because the game
---stopped the trace, which this starts again.
---@return boolean
function Watch:is_outdated()
  local status, untraced = core.status(self.agent, 1), not core.tracing(self.agent)
  if untraced then
    self.traces:start_whole(self.agent)
  end
  local outdated = untraced or status ~= self.root_status
  self.root_status = status
  return outdated
end

---The agent's whole state, for a page that has not had every frame.
---@param wants {outline: boolean?, latest: boolean?, gap: boolean?}
---@return string
function Watch:keyframe(wants)
  local agent, time = self.agent, self.agent:Time()
  local frame = { statuses = self:statuses(), started = json.array() }
  frame.board, frame.tables = self.boards:all()
  for node = 1, #self.tree.outline do
    local seconds = core.running_for(agent, node)
    frame.started[#frame.started + 1] = seconds and { node = node, time = time - seconds }
  end
  frame.gap, frame.time = wants.gap or nil, time
  if wants.outline then
    frame.outline, frame.tree, frame.moved = self.tree.outline, self.tree.id, self.moved
  end
  if not (wants.latest and self.latest) then
    return wire.frame("", frame)
  end
  frame.hit, frame.error = self.hit, self.error
  return wire.frame(self.latest, frame)
end

---@return table
function Watch:profile()
  local rows = json.array()
  for node = 1, #self.tree.outline do
    local calls, seconds = core.profile(self.agent, node)
    local used = calls > 0 or seconds > 0
    rows[#rows + 1] = used and { node = node, calls = calls, seconds = seconds } or nil
  end
  return { type = "profile", rows = rows, timed = not self.traces:is_borrowed(self.agent) }
end

return Watch
