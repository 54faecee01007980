-- Traces one agent for as long as a page shows it, and cuts its records into frames.
local Boards = require("tickwood.debugger.boards")
local Breakpoints = require("tickwood.debugger.breakpoints")
local core = require("tickwood.core")
local json = require("tickwood.json")
local outline = require("tickwood.inspect.outline")

---@class tickwood.debugger.Watch
---@field agent any
---@field boards tickwood.debugger.Boards
---@field breakpoints tickwood.debugger.Breakpoints
---@field program table
---@field outline tickwood.OutlineNode[]
---@field tree integer Names `outline`; no two are the same in a Lua state.
---@field cursor integer
---@field ticks integer How many it has seen.
---@field latest table? The frame of the last tick.
---@field root_status string
---@field borrowed boolean Whether the game was tracing the agent already.
---@field timed boolean Whether the trace is known to read the clock.
---@field board_due number
---@field gone boolean?
local Watch = {}
Watch.__index = Watch

-- Between ticks, and always for more keys than this, the blackboards are read only so often.
local BOARD_SECONDS, FEW_KEYS = 0.1, 200

local trees_outlined = 0

---Starts an empty trace, which also empties the profile.
function Watch:restart()
  core.trace(self.agent, { profile = true })
  self.cursor, self.timed = 0, true
end

function Watch:follow_program()
  local nodes = outline.of(self.agent)
  for _, node in ipairs(nodes) do
    -- Unmarked, an empty list would be encoded as an object.
    json.array(node.children)
    json.array(node.modifiers)
    json.array(node.transitions or {})
  end
  self.breakpoints:move(self.outline, nodes)
  trees_outlined = trees_outlined + 1
  self.program, self.outline, self.tree = core.program(self.agent), nodes, trees_outlined
  self.latest = nil
end

---@param agent any
---@return tickwood.debugger.Watch
function Watch.new(agent)
  local self = setmetatable({
    agent = agent,
    boards = Boards.new(agent),
    breakpoints = Breakpoints.new(),
    outline = {},
    cursor = 0,
    ticks = 0,
    root_status = core.status(agent, 1),
    borrowed = core.tracing(agent),
    timed = false,
    board_due = 0,
  }, Watch)
  self:follow_program()
  self.boards:changes()
  if not self.borrowed then
    self:restart()
  end
  return self
end

---@param agent any
---@return boolean
function Watch.is_alive(agent)
  return (pcall(core.status, agent, 1))
end

---Leaves the agent as it was found.
function Watch:release()
  if not self.borrowed and Watch.is_alive(self.agent) then
    core.trace(self.agent, false)
  end
  self.gone = true
end

-- What precedes the first tick is a halt by the host, or else the end of a tick that was lost.
function Watch:read_frames()
  local records, cursor = core.records(self.agent, self.cursor)
  local lost = cursor - self.cursor ~= #records
  self.cursor = cursor
  local frames, frame = {}, nil
  for _, record in ipairs(records) do
    if record.type == "tick" then
      frame = { records = {}, gap = lost and not frame or nil }
      frames[#frames + 1], self.latest, self.ticks = frame, frame, self.ticks + 1
    elseif not frame and not lost then
      frame = { records = {} }
      frames[1] = frame
    end
    if frame then
      frame.records[#frame.records + 1] = record
    end
    if record.node == 1 and (record.type == "result" or record.type == "halt") then
      self.root_status = record.type == "halt" and "waiting" or record.detail --[[@as string]]
    end
  end
  return frames, lost
end

---Reads what the agent has done since the last call.
---@param now number
---@param paused boolean Whether the game stands still after this, so that the page must be exact.
---@return table[] frames
---@return boolean outdated Whether pages need a `keyframe`, as the frames do not tell all.
---@return boolean hit Whether a breakpoint was.
function Watch:update(now, paused)
  local outdated, hit = core.program(self.agent) ~= self.program, false
  if outdated then
    self:follow_program()
    self.cursor = 0 -- Reload empties the trace.
  end
  if not core.tracing(self.agent) then
    self.borrowed, outdated = false, true
    self:restart()
  end
  local frames, lost = self:read_frames()
  for _, frame in ipairs(frames) do
    frame.hit = self.breakpoints:any() and self.breakpoints:hit(frame.records) or nil
    hit = hit or frame.hit ~= nil
  end

  local last = frames[#frames]
  if now >= self.board_due or last and (paused or hit or self.boards.count <= FEW_KEYS) then
    self.board_due = now + BOARD_SECONDS
    local changes = self.boards:changes()
    last = last or changes and { records = {} }
    if last then
      frames[math.max(#frames, 1)], last.board = last, changes
    end
  end

  -- Reset and Restore change statuses and leave no record of it.
  local status = core.status(self.agent, 1)
  outdated, self.root_status = outdated or lost or status ~= self.root_status, status
  return frames, outdated, hit
end

---The agent's whole state, for a page that has not had every frame.
---@param with_outline boolean
---@return table
function Watch:keyframe(with_outline)
  local statuses = json.array()
  for number = 1, #self.outline do
    statuses[number] = core.status(self.agent, number)
  end
  local frame = { records = {}, statuses = statuses, board = self.boards:all() }
  if with_outline then
    frame.outline, frame.tree = self.outline, self.tree
  end
  return frame
end

---@return {node: integer, calls: integer, seconds: number}[]
function Watch:profile()
  local rows = json.array()
  for number = 1, #self.outline do
    local calls, seconds = core.profile(self.agent, number)
    rows[#rows + 1] = calls > 0 and { node = number, calls = calls, seconds = seconds } or nil
  end
  return rows
end

return Watch
