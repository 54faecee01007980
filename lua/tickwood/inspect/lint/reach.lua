-- Warns of children that can never be reached, and states that can never be entered. It works out
-- what each node may answer. A kind that it does not know may answer anything, so gives no warning.
local expressions = require("tickwood.tree.expressions")

---@class tickwood.Answers.Possible
---@field success boolean
---@field failure boolean also by refusing
---@field refusal boolean it may refuse to start

local function may(success, failure, refusal)
  return { success = success, failure = failure or refusal or false, refusal = refusal or false }
end

local ANYTHING = may(true, true, true)

-- True or false for a test that is a constant; else nil.
local function constant(test)
  test = type(test) == "table" and not test.origin and test.operand or test
  local syntax = type(test) == "string" and expressions.parse(test)
  if syntax and syntax.root.type == "constant" then
    return syntax.root.value ~= nil and syntax.root.value ~= false
  end
  return nil
end

local function any(children, answer, value)
  for _, child in ipairs(children) do
    if child[answer] == value then
      return true
    end
  end
  return false
end

local ANSWERS = {}

for name in ("Do Set Compute Wait WaitFor Succeed"):gmatch("%S+") do
  ANSWERS[name] = function()
    return may(true, false)
  end
end
function ANSWERS.Fail()
  return may(false, true)
end
function ANSWERS.Idle()
  return may(false, false)
end
function ANSWERS.Action(node)
  local ends = node.tick ~= nil or node.native ~= nil
  return may(ends, ends)
end
function ANSWERS.Check(node)
  return may(constant(node.operand) ~= false, constant(node.operand) ~= true)
end
function ANSWERS.Sequencer(_, children)
  return may(not any(children, "success", false), any(children, "failure", true))
end
ANSWERS.ReactiveSequencer, ANSWERS.RandomSequencer = ANSWERS.Sequencer, ANSWERS.Sequencer
function ANSWERS.LoopSequencer(_, children)
  return may(not children[1], any(children, "failure", true))
end
function ANSWERS.Selector(node, children)
  return may(
    any(children, "success", true),
    node.fallback == false or not any(children, "failure", false)
  )
end
ANSWERS.ReactiveSelector = ANSWERS.Selector
function ANSWERS.Inverter(_, children)
  return may(children[1].failure, children[1].success, children[1].refusal)
end
function ANSWERS.AlwaysSucceeder(_, children)
  return may(children[1].success or children[1].failure, false, children[1].refusal)
end
function ANSWERS.AlwaysFailer(_, children)
  return may(false, children[1].success or children[1].failure, children[1].refusal)
end
function ANSWERS.UntilFailure(_, children)
  return may(children[1].failure, false, children[1].refusal)
end
function ANSWERS.Repeater(node, children)
  local fails = node.stop_on_failure == true and any(children, "failure", true)
  return may(node.operand ~= nil, fails, any(children, "refusal", true))
end
function ANSWERS.Timeout(_, children)
  return may(children[1].success, true, children[1].refusal)
end
for name in ("Delay Service Scope"):gmatch("%S+") do
  ANSWERS[name] = function(_, children)
    return children[1]
  end
end

local NEVER_REFUSES = { PauseWhile = true, Weight = true, Uninterruptible = true, OnHalt = true }

-- What a node may answer with its modifiers, and the one among them that never lets it start.
local function with_modifiers(node, own)
  for _, modifier in ipairs(node.modifiers) do
    local is_guard = modifier.kind == "When" or modifier.kind == "While"
    if is_guard and constant(modifier.operand) == false then
      return may(false, true, true), "its " .. modifier.kind .. " is never true"
    elseif modifier.kind == "Chance" and modifier.operand == 0 then
      return may(false, true, true), "its Chance is 0"
    elseif not NEVER_REFUSES[modifier.kind] then
      own = may(own.success, true, true)
    end
  end
  return own
end

-- What a child must be able to answer for its parent to go on to the next.
local GOES_ON = {
  Sequencer = "success",
  ReactiveSequencer = "success",
  LoopSequencer = "success",
  Repeater = "success",
  Selector = "failure",
  ReactiveSelector = "failure",
}
local NEVER = {
  success = "never succeeds",
  failure = "never fails",
  refusal = "never refuses to start, and its parent does not fall back",
}
local COUNTS = { Repeater = true, Retry = true, Limiter = true }

local function check_children(tree, number, answers)
  local node, children = tree.nodes[number], tree.children[number]
  local needed = GOES_ON[node.kind]
  needed = needed == "failure" and node.fallback == false and "refusal" or needed
  if COUNTS[node.kind] and node.operand == 0 then
    local form = "it is never reached, because the count of its %s is 0"
    return tree.warn(children[1], "unreachable_child", form, node.kind)
  end
  for index = 1, needed and #children - 1 or 0 do
    if not answers[children[index]][needed] then
      local blocker = tree.nodes[children[index]]
      local name = blocker.name or blocker.label or blocker.kind
      local form = "it is never reached, because `%s` before it %s; move it up, or guard that one"
      return tree.warn(children[index + 1], "unreachable_child", form, name, NEVER[needed])
    end
  end
end

local function check_states(tree, number, answers)
  local machine, children = tree.nodes[number], tree.children[number]
  local indexes, exits = {}, { ["*"] = {} }
  for index, state in ipairs(machine.states) do
    indexes[state.name], exits[state.name] = index, {}
  end
  for _, move in ipairs(machine.transitions) do
    local from = indexes[move.from]
    local is_open = constant(move.test) ~= false
    if move.on and from then
      is_open = answers[children[from]][move.on] and not machine.states[from].final
    end
    if is_open then
      table.insert(exits[move.from], move.to)
    end
  end
  local pending = { "*", machine.states[1].name }
  local entered = { [pending[2]] = true }
  while pending[1] do
    for _, to in ipairs(exits[table.remove(pending)]) do
      pending[#pending + 1], entered[to] = not entered[to] and to or nil, true
    end
  end
  for index, state in ipairs(machine.states) do
    if not entered[state.name] then
      local form = "the state `%s` is never entered; give it a transition that can be taken"
      tree.warn(children[index], "unreachable_state", form, state.name)
    end
  end
end

---@param tree tickwood.Linted
return function(tree)
  ---@type tickwood.Answers.Possible[]
  local answers = {}
  for number = #tree.nodes, 1, -1 do
    local node, children = tree.nodes[number], {}
    for index, child in ipairs(tree.children[number]) do
      children[index] = answers[child]
    end
    -- A file's leaf may be a stub, and an imported node is made of parts that its author never saw.
    local own = not node.origin and ANSWERS[node.kind]
    local barred
    answers[number], barred = with_modifiers(node, own and own(node, children) or ANYTHING)
    if barred then
      tree.warn(number, "unreachable_child", "it never starts, because %s", barred)
    end
    if node.states then
      check_states(tree, number, answers)
    elseif not node.origin then
      check_children(tree, number, answers)
    end
  end
end
