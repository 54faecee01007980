-- The built-in nodes of behavior3lua and behavior3-ts, as the types "b3lua.*" and "b3ts.*".
local blame = require("tickwood.base.blame")
local bt = require("tickwood")
local control = require("tickwood.files.control")
local core = require("tickwood.core")
local data = require("tickwood.files.editor.data")
local deferred = require("tickwood.files.editor.deferred")
local foreign = require("tickwood.files.foreign")
local values = require("tickwood.files.values")
local variables = require("tickwood.files.editor.variables")
blame.exempt()

local RUNNING, SUCCESS, FAILURE = bt.RUNNING, bt.SUCCESS, bt.FAILURE
local ANY = math.huge
local adopt = foreign.adopt

---@type table<string, tickwood.ForeignType>
local nodes = {}

local function declare(names, min, max, build, vary)
  for name in names:gmatch("%S+") do
    nodes[name] = { min = min, max = max, build = build, vary = vary }
  end
end

local function pass_on_raised(_, _, message)
  -- The engine's words for bt.ERROR. A raised error ends with its traceback instead.
  if not message:find("answered error$") then
    error(message, 0)
  end
end

---Some of behavior3-ts's nodes take a child's error status as failure. A raised error goes on up.
local function caught(use, child)
  if use.family ~= "b3ts" then
    return child
  end
  local node = bt.Catch(pass_on_raised):Add(child)
  node.label = "ErrorIsFailure"
  return node
end

local function all_caught(use)
  local children = {}
  for index, child in ipairs(use.children) do
    children[index] = caught(use, child)
  end
  return children
end

local function only_child(use)
  return use.children[1] and caught(use, use.children[1]) or bt.Succeed()
end

-- Composites ---------------------------------------------------------------------------------------

declare("Sequence", 0, ANY, function(use)
  return adopt(bt.Sequencer(), use.children), true
end)

declare("Selector", 0, ANY, function(use)
  return adopt(bt.Selector(), all_caught(use)), use.family ~= "b3ts"
end)

declare("Parallel", 0, ANY, function(use)
  local parallel = bt.Parallel()
  for _, child in ipairs(all_caught(use)) do
    parallel:Add(bt.AlwaysSucceeder():Add(child))
  end
  return parallel
end)

declare("Race", 0, ANY, function(use)
  return use.children[1] and adopt(bt.Parallel({ succeed = 1, fail = "all" }), all_caught(use))
    or bt.Fail()
end)

declare("IfElse", 2, 3, function(use)
  return control.Branch(nil, use.children)
end)

-- The reader puts the two children of each Case in its place.
declare("Switch", 0, ANY, function(use)
  local children = all_caught(use)
  for index = 2, #children, 2 do
    children[index] = use.children[index]
  end
  return control.Branch(nil, children)
end)

declare("Case", 0, ANY, function()
  error("a Case must be a child of a Switch", 0)
end)

local Watchdog = control.define("Watchdog", function(node)
  local status = node:Tick(1)
  if status == SUCCESS then
    return node:Tick(2)
  elseif status == FAILURE then
    node:Halt(2)
    node:Tick(3)
  end
  return status == RUNNING and bt.ERROR or status
end)

declare("Watchdog", 3, 3, function(use)
  return Watchdog(nil, { use.children[1], use.children[2], caught(use, use.children[3]) })
end)

-- Decorators ---------------------------------------------------------------------------------------

declare("Invert Inverter Not", 1, 1, function(use)
  return adopt(bt.Inverter(), use.children), true
end)

declare("AlwaysSuccess", 0, 1, function(use)
  return bt.AlwaysSucceeder():Add(only_child(use)), use.family ~= "b3ts"
end)

declare("AlwaysFail AlwaysFailure", 0, 1, function(use)
  return bt.AlwaysFailer():Add(only_child(use)), use.family ~= "b3ts"
end)

declare("AlwaysRunning", 0, 1, function(use)
  return bt.Repeater():Add(only_child(use))
end)

declare("Once", 0, 1, function(use)
  return bt.Limiter(1):Add(bt.AlwaysSucceeder():Add(only_child(use)))
end)

local Assert = control.define("Assert", function(node, assertion)
  local status = node:Tick(1)
  if status == FAILURE and not assertion.setting.has_stubs then
    error("Assert failed: " .. assertion.message, 0)
  end
  return status
end)

declare("Assert", 1, 1, function(use)
  return Assert(
    { message = values.text(use.args.message), setting = use.setting },
    { only_child(use) }
  )
end)

declare("Repeat", 1, 1, function(use)
  local read, count = variables.number(use, 1, "count", use.family == "b3ts" and ANY or nil)
  if count == ANY or count and count >= 0 and count < 2 ^ 31 and count % 1 == 0 then
    return adopt(
      bt.Repeater(count < ANY and count or nil, { stop_on_failure = true }),
      use.children
    ),
      true
  end
  return control.Loop({ count = read, stop_on = FAILURE }, use.children)
end)

local function retry(awaited, native)
  return function(use)
    local read, count = variables.number(use, 1, use.args.count and "count" or "maxLoop", ANY)
    if count == ANY then
      return adopt(native(), use.children), true
    end
    local function attempts(bb)
      return math.max(1, read(bb))
    end
    local loop =
      { count = attempts, stop_on = awaited, stopped = SUCCESS, spent = FAILURE, late = true }
    return control.Loop(loop, use.children)
  end
end

declare("RepeatUntilSuccess RetryUntilSuccess", 1, 1, retry(SUCCESS, bt.Retry))
declare("RepeatUntilFailure RetryUntilFailure", 1, 1, retry(FAILURE, bt.UntilFailure))

---One item a tick. ForEach stops at a failure, and Filter keeps the items that did not fail.
local function step_each(node, each, bb)
  local list, output = variables.read(bb, each.input, 1), each.output
  local walk = node.state or { at = 1, kept = {} }
  node.state = walk
  if type(list) ~= "table" and not (each.filters or each.setting.lenient) then
    error(("ForEach needs a list as its input, got %s"):format(values.show(list)), 0)
  elseif type(list) ~= "table" or #list == 0 then
    local is_error = each.is_ts and type(list) ~= "table" and not each.setting.lenient
    return is_error and bt.ERROR or each.filters and FAILURE or SUCCESS
  elseif node:Status(1) ~= RUNNING then
    variables.set(bb, output[1], list[walk.at])
    variables.set(bb, not each.filters and output[2] or nil, walk.at - 1)
  end
  local status = node:Tick(1)
  if status ~= SUCCESS and not (status == FAILURE and each.filters) then
    return status
  elseif status == SUCCESS and each.filters then
    walk.kept[#walk.kept + 1] = list[walk.at]
  end
  walk.at = walk.at + 1
  if walk.at <= #list then
    return RUNNING
  elseif not each.filters then
    return SUCCESS
  end
  return each.is_ts and #walk.kept == 0 and FAILURE or SUCCESS, nil, walk.kept
end

local Each = control.define("Each", function(node, each, bb)
  return variables.finish(bb, each.output, step_each(node, each, bb))
end)

declare("ForEach Filter", 1, 1, function(use)
  local each = { input = use.input, output = use.output, setting = use.setting }
  each.filters, each.is_ts = use.name == "Filter", use.family == "b3ts"
  return Each(each, each.filters and all_caught(use) or use.children)
end)

-- Time and events ----------------------------------------------------------------------------------

---These timers answer running before they look at the clock, so none is shorter than an instant.
local function timer(native)
  return function(use)
    local read, time = variables.number(use, 1, "time", 0)
    local spread = use.name == "Wait" and values.number(use.args.random) or 0
    if time and time > 0 and spread == 0 then
      return adopt(native(time), use.children), true
    end
    return adopt(
      native(function(_, bb)
        local jitter = spread ~= 0 and (bt.Self():Random() - 0.5) * spread or 0
        return math.max(control.INSTANT, read(bb) + jitter)
      end),
      use.children
    )
  end
end

local function fixed_time(use)
  local time = not (use.input[1] or use.args.random) and values.number(use.args.time)
  return time and time > 0 and time
end

declare("Wait", 0, 0, timer(bt.Wait), fixed_time)
declare("Timeout", 1, 1, timer(bt.Timeout), fixed_time)

local WaitForCount = control.define("WaitForCount", function(node, count, bb)
  local waited = node.state or 0
  node.state = waited + 1
  return waited >= math.max(1, count(bb)) and SUCCESS or RUNNING
end)

declare("WaitForCount", 0, 0, function(use)
  return WaitForCount(variables.number(use, 1, "tick"), {})
end)

-- It does not see the events of the tick that starts it, which were sent before it listened.
local WaitForEvent = control.define("WaitForEvent", function(node, event)
  local was_listening = node.state
  node.state = true
  return was_listening and node:Received(event) and SUCCESS or RUNNING
end)

local function event_of(use)
  local event = use.args.event
  return type(event) == "string" and event or error(use.name .. " needs the argument event", 0)
end

declare("WaitForEvent", 0, 0, function(use)
  return WaitForEvent(event_of(use), {})
end)

declare("Listen", 0, 0, function(use)
  local event, handler, output = event_of(use), use.args.handler, values.copy(use.output)
  if event == "treeInterrupted" or event == "treeCleaned" then
    error(
      ("Listen to %s cannot be kept, since a halt ticks no node; use a stop hook"):format(event),
      0
    )
  elseif (use.input[1] or "") ~= "" then
    error("Listen with a target cannot be kept, since an agent sees only the events sent to it", 0)
  end
  return bt.Do(function()
    deferred.request(handler, { event = event, output = output })
  end)
end)

declare("Delay", 0, 0, function(use)
  local read, handler, keys = variables.number(use, 1, "delay", 0), use.args.handler, {}
  for index, key in ipairs(values.is_list(use.args.cacheVars) and use.args.cacheVars or {}) do
    keys[index] = tostring(key)
  end
  return bt.Do(function(_, bb)
    local request = { due = bt.Self():Time() + read(bb), keys = keys, cached = {} }
    for _, key in ipairs(keys) do
      request.cached[key] = bb:Get(key)
    end
    deferred.request(handler, request)
  end)
end)

declare("Host", 1, ANY, function(use)
  local children = all_caught(use)
  children[1] = use.children[1]
  return deferred.Host(nil, children)
end)
nodes.Host.internal = true

-- Leaves -------------------------------------------------------------------------------------------

declare("JustSuccess", 0, 0, function()
  return bt.Succeed(), true
end)

declare("JustFailure", 0, 0, function()
  return bt.Fail(), true
end)

for name, make in pairs(data) do
  local function callback(use)
    local fn, input, output = make(use), use.input, use.output
    return function(_, bb)
      return variables.finish(bb, output, fn(bb, variables.read(bb, input, 1)))
    end
  end
  declare(name, 0, 0, function(use)
    return bt.Action(callback(use))
  end, callback)
end

local interpreted_check = assert(nodes.Check.vary)

-- The engine's expressions are Lua's too, and faster, but they never excuse an unset key. It also
-- has functions and a few words of its own, which behavior3lua lacks.
local function check_of(use)
  local text = use.args.value
  local is_native = use.family == "b3lua"
    and not use.setting.lenient
    and not use.output[1]
    and type(text) == "string"
  if is_native and text:find("^[%w_ <>=~+*-]*$") and core.check_expression(text) then
    return text
  end
  local fn = interpreted_check(use)
  local syntax = is_native and not text:find("%z") and core.parse_expression(text)
  return syntax and not syntax.sees_game and text or fn
end

declare("Check", 0, 0, function(use)
  local check = check_of(use)
  return type(check) == "string" and bt.Check(check) or bt.Action(check)
end, check_of)

-- stylua: ignore
local PROPERTIES = {
  Assert = "message", Calculate = "value", Check = "value", Cmp = "value gt ge eq lt le",
  Delay = "delay cacheVars handler", GetField = "field", Index = "index", Let = "value",
  Listen = "event handler", Log = "message level", Math = "op value1 value2", Random = "min max floor",
  Repeat = "count", RepeatUntilFailure = "maxLoop count", RepeatUntilSuccess = "maxLoop count",
  RetryUntilFailure = "count maxLoop", RetryUntilSuccess = "count maxLoop", SetField = "field value",
  Timeout = "time", Wait = "time random", WaitForCount = "tick", WaitForEvent = "event",
}
for name, definition in pairs(nodes) do
  definition.properties = values.set(PROPERTIES[name] or "")
end

return nodes
