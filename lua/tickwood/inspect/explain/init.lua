-- Says in words why a node did or did not run.
local Facts = require("tickwood.inspect.explain.facts")
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local history = require("tickwood.inspect.history")
local live = require("tickwood.inspect.explain.live")
local outline = require("tickwood.inspect.outline")
local printable = require("tickwood.base.printable")
local reasons = require("tickwood.inspect.explain.reasons")
local runs = require("tickwood.inspect.explain.runs")
local sources = require("tickwood.inspect.explain.sources")
blame.exempt()

local explain = {}

local MAX_LINES = 40
local MORE = "Ask about one of these nodes for more."

local function add_causes(lines, facts, number, depth, told)
  if told[number] or lines[#lines] == MORE then
    return
  elseif #lines >= MAX_LINES then
    lines[#lines + 1] = MORE
    return
  end
  told[number] = true
  local sentence, causes = reasons.sentence(facts, number)
  local indent = ("  "):rep(depth)
  lines[#lines + 1] = indent .. sentence:gsub("\n", "\n" .. indent)
  local answer = facts:answer(number)
  lines[#lines + 1] = answer and indent .. "  " .. answer
  for _, cause in ipairs(causes) do
    add_causes(lines, facts, cause, depth + 1, told)
  end
end

local function touches(tick, number)
  for _, record in ipairs(tick.records) do
    if record.node == number and (record.type == "visit" or record.type == "halt") then
      return true
    end
  end
  return false
end

local function heading(tick)
  return ("tick %s, at %s"):format(printable.value(tick.tick), printable.seconds(tick.time))
end

---Explains a node in the last of `ticks`. It reads plain data only, so it works on recordings.
---The first line is the answer, and the indented ones are the causes behind it.
---@param nodes tickwood.OutlineNode[]
---@param ticks tickwood.TracedTick[]
---@param number integer
---@param known? tickwood.Runs What is known of its runs, if that is more than `ticks` tell.
---@return string
function explain.explain(nodes, ticks, number, known)
  if not nodes[number] then
    error(("there is no node %s in a tree of %d"):format(printable.value(number), #nodes), 2)
  elseif #ticks == 0 then
    return ("No tick has been recorded for `%s` yet."):format(nodes[number].label)
  end
  local lines, last = {}, ticks[#ticks]
  local facts = Facts.new(nodes, last)
  add_causes(lines, facts, number, 0, {})
  local is_running = facts:status(number) == "running" and not facts:of(number).ended_by_halt
  lines[#lines + 1] = runs.sentence(known or runs.of(ticks, number), last.time, is_running)
  for index = touches(last, number) and 0 or #ticks - 1, 1, -1 do
    if touches(ticks[index], number) then
      local sentence = reasons.sentence(Facts.new(nodes, ticks[index]), number)
      lines[#lines + 1] = ("Earlier, in %s: %s"):format(heading(ticks[index]), sentence)
      break
    end
  end
  return printable.lines(table.concat(lines, "\n"))
end

---Explains the node with that name or path, or the root, in the agent's latest tick.
---@param agent any
---@param name? string
---@return string
function explain.Explain(agent, name)
  history.expect_agent(agent, "Explain")
  local number, message = 1, nil
  if type(name) ~= "nil" then
    number, message =
      core.find(core.program(agent), arguments.check("Explain", "the name", "text", name))
  end
  if not number then
    blame.raise("Explain: %s", message)
  end
  local nodes = outline.shared(agent)
  if not core.tracing(agent) then
    local form = "The status of `%s` is %s. To learn why, call agent:Trace(true) before ticking."
    return form:format(nodes[number].label, core.status(agent, number))
  end
  local records = core.records(agent)
  local ticks = history.group(records)
  if #ticks == 0 and #records > 0 and records[#records].type == "result" then
    return "The trace is too small to hold one tick; give agent:Trace a larger capacity."
  end
  local note = core.paused(agent) and "\nThe agent is paused, so its ticks do nothing." or ""
  local known, seconds = ticks[1] and runs.of(ticks, number), core.running_for(agent, number)
  if known then
    live.add_records(agent, nodes, ticks[#ticks].records, #ticks[#ticks].records)
    known.since = known.since or seconds and agent:Time() - seconds
  end
  return explain.explain(sources.add(agent, nodes), ticks, number, known) .. note
end

return explain
