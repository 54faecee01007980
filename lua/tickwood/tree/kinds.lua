-- The kinds of node and the modifiers: what each takes. Constructors, loaders and tools read this.
local kinds = {}

---@class tickwood.Parameter
---@field name string as the manual calls it
---@field type string one of the checks in tickwood.base.arguments
---@field field string where a description keeps it
---@field optional? boolean

---@class tickwood.Kind
---@field name string
---@field family "leaf"|"composite"|"decorator"
---@field children "none"|"one"|"any"|"states"
---@field named boolean whether a name may come before the parameters
---@field parameters tickwood.Parameter[]
---@field options? table<string, tickwood.Parameter> if a table of options may come last

---@type tickwood.Kind[]
kinds.list = {}
---@type table<string, tickwood.Kind>
kinds.by_name = {}
---Other names for a kind.
kinds.aliases = { Sequence = "Sequencer" }

---@return tickwood.Parameter
local function required(name, value_type, field)
  return { name = name, type = value_type, field = field or "operand" }
end

---@return tickwood.Parameter
local function optional(name, value_type, field)
  return { name = name, type = value_type, field = field or "operand", optional = true }
end

local function flag(name)
  return optional(name, "boolean", name)
end

local function declare(kind, options)
  if options then
    kind.options = {}
    for _, option in ipairs(options) do
      kind.options[option.name] = option
    end
  end
  kinds.list[#kinds.list + 1], kinds.by_name[kind.name] = kind, kind
  return kind
end

local function leaf(name, ...)
  local parameters = { ... }
  return declare({
    name = name,
    family = "leaf",
    children = "none",
    named = parameters[1] ~= nil and parameters[1].field == "tick",
    parameters = parameters,
  })
end

local function composite(name, ...)
  local kind =
    { name = name, family = "composite", children = "any", named = true, parameters = {} }
  return declare(kind, { ... })
end

local function decorator(name, parameters, options)
  local kind =
    { name = name, family = "decorator", children = "one", named = false, parameters = parameters }
  return declare(kind, options)
end

local fn = required("fn", "callback", "tick")
local seconds = required("seconds", "seconds")
local test = required("test", "test")
local key = required("key", "text", "key")
local event = required("event", "text", "event")
local payload_key = optional("key", "text", "key")
local expression = required("expression", "expression")
local fallback, step = flag("fallback"), flag("step")

leaf("Action", required("fn", "action", "tick"))
leaf("Do", fn)
leaf("Condition", fn)
leaf("Coroutine", fn)
leaf("Check", expression)
leaf("Set", key, optional("value", "any", "value"))
leaf("Compute", key, expression)
leaf("Wait", seconds)
leaf("WaitFor", event, payload_key)
leaf("Received", event, payload_key)
leaf("Succeed")
leaf("Fail")
leaf("Idle")

composite("Sequencer", step, flag("resume_after_failure"), flag("resume_after_halt"))
composite("Selector", fallback)
composite("ReactiveSequencer")
composite("ReactiveSelector", fallback)
composite("PrioritySelector", fallback, flag("reactive"))
composite("RandomSelector", fallback)
composite("RandomSequencer")
composite("OnOffSelector", fallback)
composite("LoopSequencer", step)
composite("Parallel", optional("succeed", "threshold"), optional("fail", "threshold", "fail"))
composite("Race")
composite("StateMachine").children = "states"

decorator("Decorator", { test })
decorator("Inverter", {})
decorator("AlwaysSucceeder", {})
decorator("AlwaysFailer", {})
decorator("Repeater", { optional("n", "count") }, { flag("stop_on_failure") }).children = "any"
decorator("Retry", { optional("n", "count") })
decorator("UntilFailure", {})
decorator("Timeout", { seconds })
decorator("Delay", { seconds })
decorator("Cooldown", { seconds }, { optional("after", "after", "after") })
decorator("Limiter", { required("n", "count") })
decorator("Service", { seconds, fn })
decorator("Catch", { optional("fn", "callback", "tick") })
decorator(
  "Scope",
  { optional("mapping", "mapping", "mapping") },
  { optional("unmapped", "unmapped", "unmapped") }
)

---The parameters of each modifier but Name, which only sets a description's `name`.
---@type table<string, tickwood.Parameter[]>
kinds.modifiers = {
  When = { test },
  Chance = { required("p", "chance"), optional("seconds", "seconds", "seconds") },
  While = { test },
  PauseWhile = { test },
  Weight = { required("w", "weight") },
  Priority = { required("v", "priority") },
}

---The kinds whose nodes may stand as a test.
kinds.tests = { Condition = true, Check = true, Received = true }

---How many children a node takes. A custom node says so itself.
---@param node tickwood.Node
---@return "none"|"one"|"any"|"states"
function kinds.children(node)
  return node.arity or kinds.by_name[node.kind].children
end

---Such as `Cooldown(seconds, [options])`.
---@param kind tickwood.Kind|{name: string, parameters: tickwood.Parameter[]}
---@return string
function kinds.signature(kind)
  local parts = { kind.named and "[name]" or nil }
  for _, parameter in ipairs(kind.parameters) do
    parts[#parts + 1] = parameter.optional and "[" .. parameter.name .. "]" or parameter.name
  end
  parts[#parts + 1] = kind.options and "[options]" or nil
  return kind.name .. "(" .. table.concat(parts, ", ") .. ")"
end

return kinds
