-- Behavior3's built-in nodes, as the types "b3.*".
local blame = require("tickwood.base.blame")
local bt = require("tickwood")
local control = require("tickwood.files.control")
local foreign = require("tickwood.files.foreign")
local printable = require("tickwood.base.printable")
local values = require("tickwood.files.values")
blame.exempt()

---@type table<string, tickwood.ForeignType>
local nodes = {}

local function answer_error()
  return bt.ERROR
end

---Editors save numbers as text too.
local function property(use, name, default)
  local given = use.args[name]
  if given == nil or given == "" then
    return default or error(("%s needs the property %s"):format(use.name, name), 0)
  end
  return values.number(given)
    or use:excuse(
      ("the property %s must be a number, got %s"):format(name, values.show(given)),
      name == "maxLoop" and 1 or 0
    )
end

local function plain(name, max, native)
  nodes[name] = {
    min = 0,
    max = max,
    build = function(use)
      return foreign.adopt(native(), use.children), true
    end,
  }
end

plain("Sequence", math.huge, bt.ReactiveSequencer)
plain("Priority", math.huge, bt.ReactiveSelector)
plain("MemSequence", math.huge, bt.Sequencer)
plain("MemPriority", math.huge, bt.Selector)
plain("Succeeder", 0, bt.Succeed)
plain("Failer", 0, bt.Fail)
plain("Runner", 0, bt.Idle)

nodes.Error = {
  min = 0,
  max = 0,
  build = function()
    return bt.Action(answer_error)
  end,
}

-- Only behavior3go has it.
nodes.Log = {
  min = 0,
  max = 0,
  build = function(use)
    local line = "log: " .. printable.line(values.text(use.args.info))
    return bt.Do(function()
      print(line)
    end)
  end,
}

-- It ends only once the time has been passed, not reached.
local function wait_seconds(use)
  return math.max(0, property(use, "milliseconds", 0) / 1000 + control.INSTANT)
end

nodes.Wait = {
  min = 0,
  max = 0,
  build = function(use)
    return bt.Wait(wait_seconds(use))
  end,
  vary = wait_seconds,
}

local function decorator(name, build)
  nodes[name] = {
    min = 0,
    max = 1,
    build = function(use)
      if not use.children[1] then
        return bt.Action(answer_error)
      end
      return build(use, use.children[1])
    end,
  }
end

decorator("Inverter", function(_, child)
  return bt.Inverter():Add(child), true
end)

local function repeater(name, stop_on)
  decorator(name, function(use, child)
    local count = property(use, "maxLoop", -1)
    if count == 0 and stop_on then
      return bt.Action(answer_error)
    elseif count < 0 and stop_on == bt.SUCCESS then
      return bt.Retry():Add(child), true
    elseif count < 0 then
      return bt.Repeater({ stop_on_failure = stop_on and true }):Add(child), true
    end
    local function limit()
      return count
    end
    return control.Loop({ count = limit, stop_on = stop_on }, use.children)
  end)
end

repeater("Repeater", nil)
repeater("RepeatUntilFailure", bt.FAILURE)
repeater("RepeatUntilSuccess", bt.SUCCESS)

-- Unlike ours, it counts failures too.
local Limiter = control.define("Limiter", function(node, most)
  local runs = node.memory or 0
  if runs >= most then
    return bt.FAILURE
  end
  local status = node:Tick(1)
  node.memory = control.ended(status) and runs + 1 or runs
  return status
end)

decorator("Limiter", function(use)
  return Limiter(property(use, "maxLoop"), use.children)
end)

-- Unlike Timeout, it ticks the child once more when the time has been passed.
local MaxTime = control.define("MaxTime", function(node, seconds, _, dt)
  local elapsed = node.state and node.state + dt or 0
  node.state = elapsed
  local status = node:Tick(1)
  return elapsed > seconds + control.INSTANT and bt.FAILURE or status
end)

decorator("MaxTime", function(use)
  return MaxTime(property(use, "maxTime") / 1000, use.children)
end)

local PROPERTIES = {
  Log = "info",
  Wait = "milliseconds",
  Repeater = "maxLoop",
  RepeatUntilFailure = "maxLoop",
  RepeatUntilSuccess = "maxLoop",
  Limiter = "maxLoop",
  MaxTime = "maxTime",
}
for name, definition in pairs(nodes) do
  definition.properties = values.set(PROPERTIES[name] or "")
end

return nodes
