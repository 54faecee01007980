-- How long a node has run, and how often it has started again.
local printable = require("tickwood.base.printable")

local runs = {}

---@class tickwood.Runs
---@field from number The clock at the first tick that is known.
---@field starts integer Since then.
---@field since? number The clock when it last started, if that is known.

---@param ticks tickwood.TracedTick[]
---@param number integer
---@return tickwood.Runs
function runs.of(ticks, number)
  local found = { from = ticks[1].time, starts = 0 }
  for _, tick in ipairs(ticks) do
    for _, record in ipairs(tick.records) do
      if record.node == number and record.type == "start" then
        found.starts, found.since = found.starts + 1, tick.time
      end
    end
  end
  return found
end

local function span(seconds)
  return printable.seconds(math.floor(seconds * 100 + 0.5) / 100)
end

---Nothing, if there is nothing to tell: it has only just started, for the first time.
---@param known tickwood.Runs
---@param now number
---@param is_running boolean
---@return string?
function runs.sentence(known, now, is_running)
  local parts, lasted = {}, now - (known.since or known.from)
  if is_running and lasted > 0 then
    parts[1] = ("has been running for %s%s"):format(known.since and "" or "over ", span(lasted))
  end
  if known.starts > 1 then
    local often = known.starts == 2 and "once" or ("%d times"):format(known.starts - 1)
    parts[#parts + 1] = ("has restarted %s in the last %s"):format(often, span(now - known.from))
  end
  return parts[1] and ("It %s."):format(table.concat(parts, ", and "))
end

return runs
