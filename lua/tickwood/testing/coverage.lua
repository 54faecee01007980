-- Finds the nodes that never start, in any agent that is spawned while it listens.
local core = require("tickwood.core")
local observers = require("tickwood.run.observers")
local outline = require("tickwood.inspect.outline")

---@class tickwood.Coverage: tickwood.Observer
---@field places table<string, table> By identity, so that a tree that is built twice counts once.
---@field list table[] The same, as they were met.
---@field by_program table<table, table[]>
---@field traced integer
---@field overflows integer The ticks that were too long for their traces.
local Coverage = {}
Coverage.__index = Coverage

-- A script may ask an agent for its History, so the first get a trace of the usual size. A crowd
-- would run out of memory, and needs only room for a tick.
local WHOLE_TRACES, RECORDS_PER_NODE, MORE_RECORDS = 50, 16, 64

local records = {}

-- The place of a stand-in, and of all below it.
local UNCOUNTED = {}

---@return tickwood.Coverage
function Coverage.start()
  local by_program = setmetatable({}, { __mode = "k" })
  local self = { places = {}, list = {}, by_program = by_program, traced = 0, overflows = 0 }
  setmetatable(self, Coverage)
  observers.add(self)
  return self
end

function Coverage:places_of(agent)
  local program = core.program(agent)
  if not self.by_program[program] then
    local places, met, described = {}, {}, core.outline(program)
    for number, node in ipairs(outline.of(agent)) do
      local name = ("%s %s"):format(node.where or "", node.path)
      met[name] = (met[name] or 0) + 1
      local identity = met[name] .. " " .. name
      local is_scripted = described[number].is_scripted or places[node.parent] == UNCOUNTED
      if not is_scripted and not self.places[identity] then
        self.places[identity] =
          { where = node.where, path = node.path, parent = places[node.parent] }
        self.list[#self.list + 1] = self.places[identity]
      end
      places[number] = is_scripted and UNCOUNTED or self.places[identity]
    end
    self.by_program[program] = places
  end
  return self.by_program[program]
end

function Coverage:spawned(agent)
  local size = #self:places_of(agent)
  self.traced = self.traced + 1
  local capacity = self.traced > WHOLE_TRACES and RECORDS_PER_NODE * size + MORE_RECORDS or nil
  core.trace(agent, { capacity = capacity })
end

function Coverage:observe(agent, _, cursor)
  local places, _, after, count = self:places_of(agent), core.records(agent, cursor, records)
  if after - cursor > count then
    self.overflows = self.overflows + 1
    -- A failure may be a refusal, but these two show that a node has started.
    for number, place in ipairs(places) do
      local status = core.status(agent, number)
      place.ran = place.ran or status == "success" or status == "running"
    end
  end
  for index = 1, count do
    if records[index].type == "start" then
      places[records[index].node].ran = true
    end
  end
end

---Stops listening. Returns a line for each branch that never ran, and then one with the count.
---@return string[]
function Coverage:finish()
  observers.remove(self)
  local missed, ran = {}, 0
  for _, place in ipairs(self.list) do
    local top = place.parent and place.parent.top
    if place.ran then
      ran = ran + 1
    elseif top then
      place.top, top.below = top, top.below + 1
    else
      place.top, place.below, missed[#missed + 1] = place, 0, place
    end
  end
  local lines = {}
  for index, place in ipairs(missed) do
    local below = place.below == 1 and ", nor the node below it"
      or place.below > 1 and (", nor the %d nodes below it"):format(place.below)
    local where = place.where and place.where .. ": " or ""
    lines[index] = ("%s%s never ran%s"):format(where, place.path, below or "")
  end
  if self.overflows > 0 and lines[1] then
    local form = "%d tick%s did not fit the trace, so some of those may have run; "
      .. "give Trace a larger capacity"
    lines[#lines + 1] = form:format(self.overflows, self.overflows == 1 and "" or "s")
  end
  lines[#lines + 1] = ("coverage: %d of %d nodes ran"):format(ran, #self.list)
  return lines
end

return Coverage
