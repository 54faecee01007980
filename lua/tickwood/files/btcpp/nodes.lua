-- BehaviorTree.CPP's built-in nodes, as the types "btcpp.*" and, for version 3, "btcpp3.*".
local blame = require("tickwood.base.blame")
local bt = require("tickwood")
local compile = require("tickwood.files.script.compile")
local control = require("tickwood.files.control")
local controls = require("tickwood.files.btcpp.controls")
local dialect = require("tickwood.files.script.btcpp")
local foreign = require("tickwood.files.foreign")
local ports = require("tickwood.files.btcpp.ports")
local suggest = require("tickwood.base.suggest")
local values = require("tickwood.files.values")
blame.exempt()

local RUNNING, SUCCESS, FAILURE, SKIPPED = bt.RUNNING, bt.SUCCESS, bt.FAILURE, control.SKIPPED
local ANY, NONE = math.huge, {}
local adopt, reader = foreign.adopt, ports.reader

---@type table<string, tickwood.ForeignType>
local nodes = {}

local function has_other(given, known)
  for port in pairs(known and given or NONE) do
    if not known[port] then
      return true
    end
  end
  return false
end

---Declares a type. `port_names` is nil if it takes any.
local function declare(name, min, max, port_names, build)
  local known = port_names and values.set(port_names)
  nodes[name] = {
    min = min,
    max = max,
    knows_skipped = true,
    ports = known,
    build = function(use)
      for _, port in ipairs(has_other(use.args, known) and values.keys(use.args) or NONE) do
        if not known[port] then
          local hint = suggest.hint(port, known)
          hint = hint == "" and port_names ~= "" and "; its ports are " .. port_names or hint
          error(("%s has no port %s%s"):format(name, values.show(port), hint), 0)
        end
      end
      return build(use)
    end,
  }
  return nodes[name]
end

local function constant(value)
  return function()
    return value
  end
end

-- Sequences and fallbacks --------------------------------------------------------------------------

local function chain(name, native, custom, settings)
  declare(name, 1, ANY, "", function(use)
    if native and not use.skips then
      return adopt(native(), use.children), true
    end
    return custom(settings, use.children, use.skips)
  end)
end

chain("Sequence", bt.Sequencer, controls.Chain, { goes_on = SUCCESS })
chain("Fallback", bt.Selector, controls.Chain, { goes_on = FAILURE })
chain("AsyncSequence", nil, controls.Chain, { goes_on = SUCCESS, yields = true })
chain("AsyncFallback", nil, controls.Chain, { goes_on = FAILURE, yields = true })
chain(
  "SequenceWithMemory",
  nil,
  controls.Chain,
  { goes_on = SUCCESS, yields = true, remembers = true }
)
chain("ReactiveSequence", bt.ReactiveSequencer, controls.Reactive, { goes_on = SUCCESS })
chain("ReactiveFallback", bt.ReactiveSelector, controls.Reactive, { goes_on = FAILURE })

declare("SequenceStar", 1, ANY, "", function(use)
  if use.family ~= "btcpp3" or use.skips then
    return nodes.SequenceWithMemory.build(use)
  end
  return adopt(bt.Sequencer({ resume_after_failure = true }), use.children), true
end)

declare("TryCatch", 2, ANY, "catch_on_halt", function(use)
  if select(2, reader(use, "catch_on_halt", "boolean", false)) ~= false then
    error("TryCatch's catch_on_halt cannot be kept, since a halt ticks no node; use _onHalted", 0)
  end
  return controls.TryCatch({ goes_on = SUCCESS }, use.children, use.skips)
end)

-- Other controls -----------------------------------------------------------------------------------

local PARALLEL_PORTS = "success_count failure_count success_threshold failure_threshold threshold"

declare("Parallel", 1, ANY, PARALLEL_PORTS, function(use)
  local args, count = use.args, #use.children
  local success_port = args.threshold and "threshold"
    or args.success_threshold and "success_threshold"
    or "success_count"
  local failure_port = args.failure_threshold and "failure_threshold" or "failure_count"
  local read_successes, successes = reader(use, success_port, "integer", -1)
  -- The oldest Parallel had one threshold, and failed only when that was out of reach.
  local read_failures, failures = reader(use, failure_port, "integer", args.threshold and -1 or 1)
  successes = successes and controls.threshold(successes, count, success_port) or 0
  failures = failures and controls.threshold(failures, count, failure_port) or 0
  if successes > 0 and failures > 0 and not use.skips then
    return adopt(bt.Parallel({ succeed = successes, fail = failures }), use.children), true
  end
  local limits = { successes = read_successes, failures = read_failures }
  return controls.Parallel(limits, use.children, use.skips)
end)

declare("ParallelAll", 1, ANY, "max_failures", function(use)
  local read, failures = reader(use, "max_failures", "integer", 1)
  controls.threshold(failures or 0, #use.children, "max_failures")
  return controls.ParallelAll(read, use.children, use.skips)
end)

declare("IfThenElse", 2, 3, "", function(use)
  return control.Branch(nil, use.children, use.skips)
end)

declare("WhileDoElse", 2, 3, "", function(use)
  return controls.WhileDoElse(nil, use.children, use.skips)
end)

local function decimal(text, enums)
  return values.number(enums[text] or text:find("^%-?[%d.][%d.eE+-]*$") and text)
end

---Switch compares texts. Version 4, which has `enums`, also compares the numbers that they name.
local function matches(variable, case, enums)
  if variable == case or not (case and enums) then
    return variable == case
  end
  local a, b = decimal(variable, enums), decimal(case, enums)
  return a and b and dialect.binary["=="](a, b, NONE)
end

for cases = 2, 6 do
  local names = { "variable" }
  for case = 1, cases do
    names[case + 1] = "case_" .. case
  end
  declare("Switch" .. cases, cases + 1, cases + 1, table.concat(names, " "), function(use)
    local args, enums = use.args, use.family ~= "btcpp3" and use.setting.enums or nil
    return controls.Switch(function(bb)
      local variable = ports.convert.string(ports.input(bb, args.variable))
      for case = 1, variable and cases or 0 do
        if
          matches(variable, ports.convert.string(ports.input(bb, args[names[case + 1]])), enums)
        then
          return case
        end
      end
      return cases + 1
    end, use.children, use.skips)
  end)
end

declare("ManualSelector", 0, ANY, nil, function()
  error(
    "ManualSelector asks a person at a terminal, which cannot be kept; bind it to a Template",
    0
  )
end)

-- Decorators ---------------------------------------------------------------------------------------

local function mapping(name, native, answers)
  declare(name, 1, 1, "", function(use)
    if use.skips then
      return control.Map(answers, use.children, answers[SKIPPED] == nil)
    end
    return adopt(native(), use.children), true
  end)
end

mapping("Inverter", bt.Inverter, { [SUCCESS] = FAILURE, [FAILURE] = SUCCESS })
mapping("ForceSuccess", bt.AlwaysSucceeder, { [FAILURE] = SUCCESS })
mapping("ForceFailure", bt.AlwaysFailer, { [SUCCESS] = FAILURE })
mapping("KeepRunningUntilFailure", function()
  return bt.Repeater({ stop_on_failure = true })
end, { [SUCCESS] = RUNNING, [SKIPPED] = RUNNING })

local function loop(name, port, native, stop_on, spent)
  declare(name, 1, 1, port, function(use)
    local read, count = reader(use, port, "integer")
    if count and count < 2 ^ 31 and not use.skips then
      return adopt(native(count ~= -1 and math.max(count, 0) or nil), use.children), true
    end
    local function limit(bb)
      local passes = read(bb)
      return passes == -1 and math.huge or passes
    end
    return control.Loop(
      { count = limit, stop_on = stop_on, spent = spent },
      use.children,
      use.skips
    )
  end).vary = function(
    use
  )
    local count = ports.convert.integer(use.args[port])
    return count and count >= 0 and count < 2 ^ 31 and count
  end
end

loop("Repeat", "num_cycles", function(count)
  return bt.Repeater(count, { stop_on_failure = true })
end, FAILURE, SUCCESS)
loop("RetryUntilSuccessful", "num_attempts", bt.Retry, SUCCESS, FAILURE)
loop("RetryUntilSuccesful", "num_attempts", bt.Retry, SUCCESS, FAILURE)

---`zero` is the seconds that 0 milliseconds stand for. A timer passes its child's failure on at once,
---and so also SKIPPED.
local function timer(name, children, port, native, zero)
  declare(name, children, children, port, function(use)
    local read, known = reader(use, port, "duration")
    local function seconds(_, bb)
      local milliseconds = read(bb)
      return milliseconds > 0 and milliseconds / 1000 or zero
    end
    local node = adopt(native(known and seconds() or seconds), use.children)
    node.may_skip = use.skips or nil
    return node, known ~= nil and known > 0
  end).vary = function(
    use
  )
    local milliseconds = values.number(use.args[port])
    return milliseconds and milliseconds > 0 and milliseconds / 1000
  end
end

timer("Timeout", 1, "msec", bt.Timeout, math.huge)
timer("Delay", 1, "delay_msec", bt.Delay, control.INSTANT)
timer("Sleep", 0, "msec", bt.Wait, 0)

declare("RunOnce", 1, 1, "then_skip", function(use)
  local read, then_skip = reader(use, "then_skip", "boolean", true)
  return controls.RunOnce(read, use.children, use.skips or then_skip ~= false)
end)

local function split(text, item_type)
  local items = {}
  for item in (text == "" and "" or text:gsub(";?$", ";", 1)):gmatch("([^;]*);") do
    items[#items + 1] = ports.as(item, item_type, "each item of the queue")
  end
  return items
end

local TYPE_OF_SUFFIX = { Int = "integer", Bool = "boolean", Double = "number", String = "string" }

for suffix, item_type in pairs(TYPE_OF_SUFFIX) do
  declare("Loop" .. suffix, 1, 1, "queue value if_empty", function(use)
    local if_empty, known = reader(use, "if_empty", "status", SUCCESS)
    if (use.args.value or "") ~= "" and not ports.key(use.args.value) then
      error('the port value receives each item, so it must be a key in braces, as in "{item}"', 0)
    end
    local port = use.args.queue
    local fixed = not ports.key(port)
      and split(select(2, reader(use, "queue", "string")), item_type)
    local lists = setmetatable({}, { __mode = "v" })
    local function items(text)
      local list = fixed or lists[text] or split(text, item_type)
      lists[text] = list
      return list
    end
    local settings =
      { queue = not fixed and port, items = items, value = use.args.value, if_empty = if_empty }
    return controls.Queue(settings, use.children, known == nil or known == SKIPPED)
  end)
end

-- Scripts and the blackboard -----------------------------------------------------------------------

---A script in a port, which may itself come from the blackboard. The node's `output` has the keys
---that it may assign with "=" before they are set, since a port has made their entries.
local function script(use, port, may_be_empty)
  local setting = use.setting
  if use.output[1] then
    setting = setmetatable(
      { entries = values.set(table.concat(use.output, " ")) },
      { __index = setting }
    )
  end
  local text = use.args[port]
  if type(text) == "string" and text ~= "" and not ports.key(text) then
    return compile.script(dialect, text, setting)
  end
  local function compiled_from(code)
    local is_idle = code == "" and (may_be_empty or setting.lenient)
    return compile.script(dialect, is_idle and "true" or code, setting)
  end
  local read, compiled
  read, text = reader(use, port, "string")
  if text then
    return compiled_from(text)
  end
  return function(bb)
    local current = read(bb)
    if current ~= text then
      compiled, text = compiled_from(current), current
    end
    return compiled(bb)
  end
end

local function test(use, port)
  local evaluate = script(use, port)
  return function(bb)
    return dialect.truth(evaluate(bb))
  end
end

local function gate(use, holds, port, rechecks)
  local otherwise, known = reader(use, port, "status", FAILURE)
  local settings = { holds = holds, otherwise = otherwise, rechecks = rechecks }
  return controls.Gate(settings, use.children, use.skips or known == nil or known == SKIPPED)
end

declare("Precondition", 1, 1, "if else", function(use)
  return gate(use, test(use, "if"), "else", false)
end)

for suffix, value_type in pairs(TYPE_OF_SUFFIX) do
  declare("BlackboardCheck" .. suffix, 1, 1, "value_A value_B return_on_mismatch", function(use)
    local convert, a, b = ports.convert[value_type], use.args.value_A, use.args.value_B
    return gate(use, function(bb)
      local value = convert(ports.input(bb, a))
      return value ~= nil and value == convert(ports.input(bb, b))
    end, "return_on_mismatch", true)
  end)
end

local function on_update(name, children, otherwise)
  declare(name, children, children, "entry", function(use)
    local key = ports.key(use.args.entry) or select(2, reader(use, "entry", "string"))
    local function has_changed(bb, node)
      local value, seen = ports.get(bb, key), node.memory
      node.memory = value
      return value ~= nil and value ~= seen
    end
    local settings = { holds = has_changed, otherwise = constant(otherwise) }
    return controls.Gate(settings, use.children, use.skips or otherwise == SKIPPED)
  end)
end

on_update("WasEntryUpdated", 0, FAILURE)
on_update("SkipUnlessUpdated", 1, SKIPPED)
on_update("WaitValueUpdate", 1, RUNNING)

---`make` gives the leaf's function, and perhaps another kind to run it as.
local function leaf(name, port_names, native, make)
  declare(name, 0, 0, port_names, function(use)
    local fn, other = make(use)
    return (other or native)(fn)
  end).vary = function(
    use
  )
    local fn, other = make(use)
    return not other and fn
  end
end

leaf("Script", "code", bt.Do, function(use)
  local run = script(use, "code", true)
  return function(_, bb)
    return run(bb)
  end
end)

leaf("ScriptCondition", "code", bt.Condition, function(use)
  local evaluate = script(use, "code")
  return function(_, bb)
    return dialect.truth(evaluate(bb))
  end
end)

leaf("SetBlackboard", "output_key value", bt.Do, function(use)
  -- Version 4 reads the key's name from "{key}", where version 3 writes to that key.
  local direct = use.family == "btcpp3" and ports.key(use.args.output_key)
  local read_key = direct and constant(direct) or reader(use, "output_key", "string")
  local port, setting, is_old = use.args.value, use.setting, use.family == "btcpp3"
  if port == nil then
    error("SetBlackboard needs the port value", 0)
  end
  return function(_, bb)
    local key, value = read_key(bb), ports.input(bb, port)
    if type(value) ~= "nil" then
      ports.set(bb, key, ports.like(ports.get(bb, key), value, key))
    elseif is_old and not setting.lenient then
      error(('the key "%s", for the port value, is not set'):format(ports.key(port)), 0)
    end
    return type(value) ~= "nil" or setting.lenient
  end,
    ports.key(port) and not is_old and bt.Action
end)

-- It removes only an entry of its own tree. Its `input` names a key that a SubTree has from outside.
leaf("UnsetBlackboard", "key", bt.Do, function(use)
  local read_key, borrowed = reader(use, "key", "string"), use.input[1]
  return function(_, bb)
    local key = read_key(bb)
    if key ~= borrowed then
      ports.set(bb, key, nil)
    end
  end
end)

declare("AlwaysSuccess", 0, 0, "", function()
  return bt.Succeed(), true
end)

declare("AlwaysFailure", 0, 0, "", function()
  return bt.Fail(), true
end)

-- What the reader makes of attributes --------------------------------------------------------------

local TESTS, ACTIONS =
  "_failureIf _successIf _skipIf _while", "_onSuccess _onFailure _onHalted _post"

declare("Conditions", 1, 1, TESTS .. " " .. ACTIONS, function(use)
  local scripts, is_test = {}, values.set(TESTS)
  for _, name in ipairs(values.keys(use.args)) do
    scripts[name] = (is_test[name] and test or script)(use, name)
  end
  local may_skip = use.skips or (scripts._skipIf or scripts._while) ~= nil
  return controls.Conditions(scripts, use.children, may_skip)
end).internal =
  true

declare("Locals", 1, 1, nil, function(use)
  local locals = {}
  for index, key in ipairs(values.keys(use.args)) do
    locals[index] = { key = key, value = use.args[key] }
  end
  return controls.Locals(locals, use.children, use.skips)
end).internal =
  true

return nodes
