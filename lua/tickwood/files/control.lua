-- Control nodes that several imported formats share, and BehaviorTree.CPP's fifth status.
local blame = require("tickwood.base.blame")
local bt = require("tickwood")
blame.exempt()

local control = {}

local RUNNING, SUCCESS, FAILURE = bt.RUNNING, bt.SUCCESS, bt.FAILURE
local SKIPPED = "skipped"
control.SKIPPED = SKIPPED

---Less than any frame, and more than the clock's tolerance: a wait this long answers running first.
control.INSTANT = 1e-6

-- The engine has no SKIPPED, so it travels as a failure with this flag set. No callback runs between
-- a node's answer and its parent's reading of it, so agents cannot see each other's.
local skipped = false

---Ticks a child, and answers as it did, or SKIPPED.
---@param node tickwood.Running
---@param child integer
---@return string
function control.tick(node, child)
  skipped = false
  local status = node:Tick(child)
  local was_skipped = skipped and status == FAILURE
  skipped = false
  return was_skipped and SKIPPED or status
end
local tick = control.tick

---Whether a child ended, so that its parent has something to decide.
---@param status string
---@return boolean
function control.ended(status)
  return status == SUCCESS or status == FAILURE or status == SKIPPED
end

---Halts every child but one.
---@param node tickwood.Running
---@param kept? integer
function control.halt_others(node, kept)
  for child = 1, node:Count() do
    if child ~= kept then
      node:Halt(child)
    end
  end
end

local function keep_state() end

---Defines a node whose state is plain data, and which may answer SKIPPED.
---@param name string
---@param step fun(node: tickwood.Running, settings: any, bb: tickwood.Blackboard, dt: number): any
---@param stop? fun(node: tickwood.Running, actor: any, bb: tickwood.Blackboard, outcome: string)
---@return fun(settings: any, children: tickwood.Node[], may_skip?: boolean): tickwood.Node
function control.define(name, step, stop)
  local constructor = bt.Define("import." .. name, {
    resume = keep_state,
    stop = stop,
    tick = function(node, _, bb, dt)
      local status = step(node, node.args[1], bb, dt)
      if status ~= SKIPPED then
        return status
      end
      control.halt_others(node)
      skipped = true
      return FAILURE
    end,
  })
  return function(settings, children, may_skip)
    local node = constructor(settings)
    for _, child in ipairs(children) do
      node:Add(child)
    end
    node.may_skip = may_skip or nil
    return node
  end
end

---Answers as its child does, except where `settings` gives another status for the child's.
control.Map = control.define("Map", function(node, answers)
  local status = tick(node, 1)
  return answers[status] or status
end)

local SKIPPED_IS_SUCCESS = { [SKIPPED] = SUCCESS }

---The node, as it must stand under a parent that does not know SKIPPED.
---@param node tickwood.Node
---@return tickwood.Node
function control.settle(node)
  if not node.may_skip then
    return node
  end
  local wrapper = control.Map(SKIPPED_IS_SUCCESS, { node })
  wrapper.label = "SkippedIsSuccess"
  wrapper.origin = { inner = node, modifiers = 0, size = 1 }
  return wrapper
end

---@param children tickwood.Node[]
---@return tickwood.Node[]
function control.settle_all(children)
  local nodes = {}
  for index, child in ipairs(children) do
    nodes[index] = control.settle(child)
  end
  return nodes
end

---Runs its child `count(bb)` times, or until it answers `stop_on`, and then answers `stopped`. Once
---the count is reached it answers `spent`, or as the last pass did; with `late`, a tick after a pass
---that took no time.
control.Loop = control.define("Loop", function(node, loop, bb)
  local passes, count = node.state or 0, loop.count(bb)
  local is_new_pass = node:Status(1) ~= RUNNING
  if passes >= count and is_new_pass then
    return loop.spent or SUCCESS
  end
  local status = tick(node, 1)
  if status == loop.stop_on then
    return loop.stopped or status
  elseif status ~= SUCCESS and status ~= FAILURE then
    return status
  end
  node.state = passes + 1
  if passes + 1 < count or loop.late and is_new_pass then
    return RUNNING
  end
  return loop.spent or status
end)

---Its children are pairs of a condition and a branch, and perhaps a last branch for when none holds.
---The conditions are not checked again while a branch runs.
control.Branch = control.define("Branch", function(node)
  local child, count = node.state or 1, node:Count()
  while child <= count do
    node.state = child
    local status = tick(node, child)
    if child % 2 == 0 or child == count or not control.ended(status) then
      return status
    elseif status == SKIPPED then
      error("the condition was skipped, so no branch can be chosen", 0)
    end
    child = child + (status == SUCCESS and 1 or 2)
  end
  return FAILURE
end)

return control
