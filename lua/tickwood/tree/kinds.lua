-- One row for each kind of node and each modifier. The constructors, the fields of tree files and
-- the drawings read the rows; `scripts/generate` writes the editors' types and the schema from them.
local kinds = {}

---@class tickwood.Parameter
---@field name string as the manual calls it
---@field type string one of the checks in tickwood.base.arguments
---@field field string where a description keeps it
---@field file_field string where a tree file keeps it
---@field optional? boolean
---@field summary? string
---@field annotation? string its LuaCATS type, if that of its `type` is too loose

---@class tickwood.Kind
---@field name string
---@field summary string one sentence
---@field family "leaf"|"composite"|"decorator"|"modifier"
---@field children "none"|"one"|"any"|"states"
---@field named? boolean whether a name may come before the parameters
---@field is_function? boolean whether it is just a function, which a file gives by name
---@field is_test? boolean whether a node of it may stand as a test
---@field parameters tickwood.Parameter[]
---@field option_list? tickwood.Parameter[] if a table of options may come last
---@field options? table<string, tickwood.Parameter> the same, by name
---@field file_field? string where a tree file keeps a modifier

---The engine's kinds.
---@type tickwood.Kind[]
kinds.list = {}
---@type table<string, tickwood.Kind>
kinds.by_name = {}
---Nodes that are written in Lua on top of those, as a list and by name.
---@type table<integer|string, tickwood.Kind>
kinds.in_lua = {}
---Other names for a kind.
kinds.aliases = { Sequence = "Sequencer" }
---The kinds whose nodes may stand as a test.
---@type table<string, boolean>
kinds.tests = {}
---Each modifier but Name, which only sets a description's `name`. A file that has several on one
---node applies them in this order.
---@type tickwood.Kind[]
kinds.modifier_list = {}
---Their parameters, by the modifier's name.
---@type table<string, tickwood.Parameter[]>
kinds.modifiers = {}

---The types that a blackboard's key may be declared as, in the order of `tw_key_type`.
kinds.key_types = { "any", "number", "boolean", "string", "table" }

local FILE_FIELDS = { fn = "leaf", n = "count", list_key = "list", item_key = "item" }

---@return tickwood.Parameter
local function required(name, value_type, field)
  local file_field = FILE_FIELDS[name] or name
  return { name = name, type = value_type, field = field or "operand", file_field = file_field }
end

---@return tickwood.Parameter
local function optional(name, value_type, field)
  local parameter = required(name, value_type, field)
  parameter.optional = true
  return parameter
end

---@return tickwood.Parameter
local function option(name, value_type, summary, field)
  local parameter = optional(name, value_type, field or name)
  parameter.summary = summary
  return parameter
end

local function flag(name, summary)
  return option(name, "boolean", summary)
end

---@param given? table the parameters in its list part, `options` as a list, and any other trait
---@return tickwood.Kind
local function row(family, children, name, summary, given)
  local kind = { family = family, children = children, name = name, summary = summary }
  kind.parameters = {}
  for key, value in pairs(given or {}) do
    (type(key) == "number" and kind.parameters or kind)[key] = value
  end
  kind.option_list, kind.options = kind.options, kind.options and {}
  for _, parameter in ipairs(kind.option_list or {}) do
    kind.options[parameter.name] = parameter
  end
  return kind
end

local function declare(kind)
  kinds.list[#kinds.list + 1], kinds.by_name[kind.name] = kind, kind
  kinds.tests[kind.name] = kind.is_test
  return kind
end

local function leaf(name, summary, given)
  local kind = declare(row("leaf", "none", name, summary, given))
  kind.named = kind.named or kind.is_function or false
end

local function composite(name, summary, given)
  given = given or {}
  given.named, given.options = true, given.options or {}
  declare(row("composite", "any", name, summary, given))
end

local function decorator(name, summary, given)
  declare(row("decorator", "one", name, summary, given))
end

local function in_lua(family, name, summary, given)
  local kind = row(family, family == "leaf" and "none" or "one", name, summary, given)
  kinds.in_lua[#kinds.in_lua + 1], kinds.in_lua[name] = kind, kind
end

-- In a file, PauseWhile's first parameter is `pause_while`, and Chance's second `chance_seconds`.
-- One without parameters is `true`.
local function modifier(name, summary, given)
  local kind = row("modifier", "none", name, summary)
  kind.file_field = name:gsub("(%l)(%u)", "%1_%2"):lower()
  for index, shared in ipairs(given or {}) do
    local own = (shared.optional and optional or required)(shared.name, shared.type, shared.field)
    own.file_field = index == 1 and kind.file_field or kind.file_field .. "_" .. own.name
    kind.parameters[index] = own
  end
  kinds.modifier_list[#kinds.modifier_list + 1], kinds.modifiers[name] = kind, kind.parameters
end

local fn = required("fn", "callback", "tick")
local seconds = required("seconds", "seconds")
local test = required("test", "test")
local key = required("key", "text", "key")
local event = required("event", "text", "event")
local payload_key = optional("key", "text", "key")
local expression = required("expression", "expression")
local fallback = flag("fallback", "With false, the first eligible child is final.")
local step = flag("step", "One child a tick.")
local catcher = optional("fn", "callback", "tick")
local request = required("fn", "function", "tick")
request.annotation =
  "fun(actor: any, bb: tickwood.Blackboard, done: fun(ok: any, value?: any)): any"
local acquire, release =
  required("acquire", "function", "tick"), required("release", "function", "stop")
acquire.annotation = "fun(actor: any, bb: tickwood.Blackboard): any"
release.annotation =
  "fun(actor: any, bb: tickwood.Blackboard, claim: any, outcome: tickwood.Outcome)"
catcher.annotation = "userdata|fun(actor: any, bb: tickwood.Blackboard, message: string)"

leaf("Action", "Answers true, false or a status; or has `start`, `tick` and `stop` hooks.", {
  required("fn", "action", "tick"),
  is_function = true,
})
leaf("Do", "Calls the function, and succeeds.", { fn, is_function = true })
leaf("Condition", "Succeeds if the result is truthy.", { fn, is_function = true, is_test = true })
leaf("Coroutine", "Runs the function across ticks.", { fn, is_function = true })
leaf("Check", 'A condition, such as "hp < 25".', { expression, is_test = true })
leaf("Set", "Stores the value, and succeeds.", { key, optional("value", "any", "value") })
leaf("Compute", "Stores the expression's value, and succeeds.", { key, expression })
leaf("PickBest", "Stores the list's item that scores highest; fails if there is none.", {
  required("list", "list"),
  key,
  required("score", "score", "score"),
})
leaf("Wait", "Succeeds once the time has passed.", { seconds })
leaf("WaitFor", "Runs until the event is seen.", { event, payload_key })
leaf("Received", "Succeeds if the event is visible in this tick.", {
  event,
  payload_key,
  is_test = true,
})
leaf("Async", "Calls the function, and sleeps until that calls `done`.", {
  request,
  named = true,
  options = { option("key", "text", "Stores the value that `done` is given.") },
})
leaf("Subtree", "Runs the tree that `which` gives when it starts.", {
  required("which", "which"),
  optional("trees", "trees", "trees"),
  named = true,
})
leaf("Succeed", "Always succeeds.")
leaf("Fail", "Always fails.")
leaf("Idle", "Runs until it is halted.")

composite("Sequencer", "Children in order, until one fails.", {
  options = {
    step,
    flag("resume_after_failure", "The next run begins at the child that failed."),
    flag("resume_after_halt", "The next run begins at the child that was halted."),
  },
})
composite("Selector", "Children in order, until one succeeds.", { options = { fallback } })
composite("ReactiveSequencer", "Starts at the first child on every tick.")
composite("ReactiveSelector", "Lets an earlier child take over on any tick.", {
  options = { fallback },
})
composite("PrioritySelector", "A Selector ordered by Priority.", {
  options = {
    fallback,
    flag("reactive", "Scores on every tick, and pre-empts."),
    option("stickiness", "weight", "Is added to the running child's score."),
    option(
      "min_time",
      "seconds",
      "For this long, a child that has started is not outscored.",
      "operand"
    ),
  },
})
composite("RandomSelector", "A Selector in an order drawn by Weight.", { options = { fallback } })
composite("RandomSequencer", "A Sequencer in an order drawn by Weight.")
composite("OnOffSelector", "Picks a child that it has not run yet.", { options = { fallback } })
composite("LoopSequencer", "A Sequencer that goes round until a child fails.", {
  options = { step },
})
composite("Parallel", "Ticks all its children.", {
  options = {
    option("succeed", "threshold", "How many must succeed; by default all.", "operand"),
    option("fail", "threshold", "How many must fail; by default 1."),
  },
})
composite("Race", "Ends with the first child to finish.")
composite(
  "StateMachine",
  "Runs one state at a time, as its transitions say.",
  { children = "states" }
)

decorator("Decorator", "Runs the child while the test holds.", { test })
decorator("Inverter", "Swaps success and failure.")
decorator("AlwaysSucceeder", "Turns failure into success.")
decorator("AlwaysFailer", "Turns success into failure.")
decorator("Repeater", "Runs the child `n` times, or for ever.", {
  optional("n", "count"),
  options = { flag("stop_on_failure", "A pass that fails ends it.") },
  children = "any",
})
decorator("Retry", "Makes up to `n` attempts.", { optional("n", "count") })
decorator("UntilFailure", "Repeats until the child fails, then succeeds.")
decorator("Timeout", "Halts the child at the deadline, and fails.", { seconds })
decorator("Delay", "Waits, then runs the child.", { seconds })
decorator("Cooldown", "Fails for a time after the child succeeds.", {
  seconds,
  options = { option("after", "after", 'With "any", a failure or a halt starts it too.') },
})
decorator("Limiter", "Lets the child succeed `n` times in the agent's life.", {
  required("n", "count"),
})
decorator("Service", "Calls the function at intervals, before the child.", {
  seconds,
  fn,
  options = { flag("spread", "The first call comes at a drawn time within the first period.") },
})
decorator(
  "Hold",
  "Acquires a claim before the child starts, and releases it afterwards.",
  { acquire, release }
)
decorator("Catch", "Turns an error below it into failure.", { catcher })
decorator("Scope", "Gives the child a private blackboard.", {
  optional("mapping", "mapping", "mapping"),
  options = { option("unmapped", "unmapped", "What becomes of the other keys.") },
})

in_lua("decorator", "ForEach", "Runs the child for each item of a list.", {
  required("list_key", "text"),
  required("item_key", "text"),
  options = { flag("resume_after_halt", "Goes on with the item that was interrupted.") },
})

local method = required("name", "text", "method")
method.file_field = "method"
in_lua("leaf", "Method", "An Action that calls the actor's method of that name.", { method })

modifier("When", "Returns a copy that starts only if the test holds.", { test })
modifier(
  "Chance",
  "Returns a copy that starts with probability `p`. With `seconds`, a draw holds that long.",
  { required("p", "chance"), optional("seconds", "seconds", "seconds") }
)
modifier("While", "Returns a copy that is halted, and fails, as soon as the test does not hold.", {
  test,
})
modifier("PauseWhile", "Returns a copy that stands still, with its timers, while the test holds.", {
  test,
})
modifier("Weight", "Returns a copy with this weight in a random composite.", {
  required("w", "weight"),
})
modifier("Priority", "Returns a copy with this score in a PrioritySelector.", {
  required("v", "priority"),
})

modifier("Uninterruptible", "Returns a copy that runs on to its end when the tree halts it.")
modifier("OnHalt", "Returns a copy that runs `cleanup` to its end when the tree halts it.", {
  required("cleanup", "node", "cleanup"),
})

local FORMS = { callback = "function", action = "function", ["function"] = "function" }
FORMS.node, FORMS.trees = "node", "nodes"
for name in ("any boolean text mapping after unmapped"):gmatch("%S+") do
  FORMS[name] = "data"
end

---What a parameter holds: the game's function, plain data, a node, nodes by name, or an
---operand, which the engine works out when it needs it.
---@param parameter tickwood.Parameter
---@return "function"|"data"|"node"|"nodes"|"operand"
function kinds.form(parameter)
  return FORMS[parameter.type] or "operand"
end

---How many children a node takes. A custom node says so itself.
---@param node tickwood.Node
---@return "none"|"one"|"any"|"states"
function kinds.children(node)
  return node.arity or kinds.by_name[node.kind].children
end

---Such as `Cooldown(seconds, [options])`.
---@param kind tickwood.Kind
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
