-- How BehaviorTree.CPP's control nodes tick, where no kind of ours does the same.
local bt = require("tickwood")
local control = require("tickwood.files.control")
local ports = require("tickwood.files.btcpp.ports")

local controls = {}

local RUNNING, SUCCESS, FAILURE, SKIPPED = bt.RUNNING, bt.SUCCESS, bt.FAILURE, control.SKIPPED
local define, ended, tick = control.define, control.ended, control.tick

---Ticks children `first` to `last` while they answer `chain.goes_on` or are skipped. Returns the
---status and the child to go on from. The node's state is true once a child has not been skipped.
local function run_chain(node, chain, first, last)
  for child = first, last do
    local was_running = node:Status(child) == RUNNING
    local status = tick(node, child)
    if status ~= SKIPPED then
      if status ~= chain.goes_on then
        return status, child
      end
      node.state = true
      if chain.yields and not was_running and child < last then
        return RUNNING, child + 1
      end
    end
  end
  return (node.state or first > 1 and chain.remembers) and chain.goes_on or SKIPPED, 1
end

local function place_in(node, chain)
  local is_new_run = node.state == nil
  node.state = node.state or false
  return (chain.remembers or not is_new_run) and node.memory or 1
end

---A sequence or a fallback. Its place is in its memory, which with `remembers` outlasts the run.
controls.Chain = define("Chain", function(node, chain)
  local status, child = run_chain(node, chain, place_in(node, chain), node:Count())
  node.memory = child
  return status
end)

controls.Reactive = define("Reactive", function(node, chain)
  node.state = nil
  local status, child = run_chain(node, chain, 1, node:Count())
  if status == RUNNING then
    control.halt_others(node, child)
  end
  return status
end)

controls.TryCatch = define("TryCatch", function(node, chain)
  local last, child = node:Count(), place_in(node, chain)
  local status = FAILURE ---@type string
  if child < last then
    status, child = run_chain(node, chain, child, last - 1)
  end
  node.memory = status == FAILURE and last or child
  if status == FAILURE then
    status = tick(node, last)
    return ended(status) and FAILURE or status
  end
  return status
end)

---A threshold below zero counts back from the number of children.
---@param value integer
---@param count integer
---@param port string
---@return integer
function controls.threshold(value, count, port)
  if value > count then
    error(("%s is %s, but there are only %d children"):format(port, value, count), 0)
  end
  return value < 0 and math.max(count + value + 1, 0) or value
end

---Ticks the children that have not finished, asking `decide` after each. Skipped ones are retried.
local function run_together(node, decide, ...)
  local tally = node.state or { success = 0, failure = 0 }
  node.state, tally.skipped = tally, 0
  for child = 1, node:Count() do
    if not tally[child] then
      local status = tick(node, child)
      if ended(status) then
        tally[status], tally[child] = tally[status] + 1, status ~= SKIPPED
      elseif status ~= RUNNING then
        return status
      end
    end
    local decision = decide(tally, child, ...)
    if decision then
      return decision
    end
  end
  return tally.skipped == node:Count() and SKIPPED or RUNNING
end

local function decide_parallel(tally, _, count, successes, failures, skips_succeed)
  if tally.success + (skips_succeed and tally.skipped or 0) >= successes then
    return SUCCESS
  end
  return (count - tally.failure < successes or tally.failure == failures) and FAILURE or nil
end

controls.Parallel = define("Parallel", function(node, limits, bb)
  local count, wanted = node:Count(), limits.successes(bb)
  local successes = controls.threshold(wanted, count, "the success count")
  local failures = controls.threshold(limits.failures(bb), count, "the failure count")
  return run_together(node, decide_parallel, count, successes, failures, wanted < 0)
end)

local function decide_all(tally, child, count, failures)
  local is_over = child == count and tally.success + tally.failure + tally.skipped == count
  if is_over and tally.skipped < count then
    return tally.failure >= failures and FAILURE or SUCCESS
  end
  return nil
end

controls.ParallelAll = define("ParallelAll", function(node, read_failures, bb)
  local count = node:Count()
  local failures = controls.threshold(read_failures(bb), count, "max_failures")
  return run_together(node, decide_all, count, failures)
end)

controls.WhileDoElse = define("WhileDoElse", function(node)
  local status = tick(node, 1)
  if status == SKIPPED then
    error("the condition was skipped, so no branch can be chosen", 0)
  elseif not ended(status) then
    return status
  end
  local branch = status == SUCCESS and 2 or 3
  control.halt_others(node, branch)
  return branch <= node:Count() and tick(node, branch) or FAILURE
end)

controls.Switch = define("Switch", function(node, choose, bb)
  local branch = choose(bb)
  control.halt_others(node, branch)
  return tick(node, branch)
end)

---For a node that has just halted its only child. Through a wind-down the engine keeps a success or
---a failure, but not a skip. So the node then passes up "waiting", and its state says what it owes.
local function skip_when_halted(node)
  if node:Status(1) ~= RUNNING then
    return SKIPPED
  end
  node.state = SKIPPED
  return node:Tick(1)
end

---Runs its child if `gate.holds(bb, node)`, and else answers `gate.otherwise(bb)`. It asks again
---while the child runs only with `rechecks`. Without a child, holding is success.
controls.Gate = define("Gate", function(node, gate, bb)
  local has_child = node:Count() > 0
  local is_open = has_child and not gate.rechecks and node:Status(1) == RUNNING
  if gate.rechecks and node.state == SKIPPED then
    return SKIPPED
  elseif not (is_open or gate.holds(bb, node)) then
    if has_child then
      node:Halt(1)
    end
    local status = gate.otherwise(bb)
    return has_child and status == SKIPPED and skip_when_halted(node) or status
  end
  return has_child and tick(node, 1) or SUCCESS
end)

controls.RunOnce = define("RunOnce", function(node, then_skip, bb)
  if node.memory then
    return then_skip(bb) and SKIPPED or node.memory
  end
  local status = tick(node, 1)
  node.memory = (status == SUCCESS or status == FAILURE) and status or nil
  return status
end)

---Gives its child one item of a queue for each run. A text is copied to the memory when the loop
---starts, and counted through in the state. A list on the blackboard is used up.
controls.Queue = define("Queue", function(node, loop, bb)
  if node:Status(1) ~= RUNNING then
    local items = loop.queue and ports.input(bb, loop.queue) or ""
    local is_shared = type(items) == "table"
    if not is_shared then
      node.memory = node.state and node.memory or ports.as(items, "string", "the queue")
      items = loop.items(node.memory)
    end
    node.state = (node.state or 0) + 1
    local item = items[is_shared and 1 or node.state]
    if item == nil then
      return loop.if_empty(bb)
    elseif is_shared then
      table.remove(items, 1)
    end
    ports.output(bb, loop.value, item)
  end
  local status = tick(node, 1)
  return (status == SUCCESS or status == SKIPPED) and RUNNING or status
end)

---Sets a subtree's literal ports, once in the agent's life, as making its blackboard would.
controls.Locals = define("Locals", function(node, locals, bb)
  if not node.memory then
    node.memory = true
    for _, entry in ipairs(locals) do
      bb:Set(entry.key, entry.value)
    end
  end
  return tick(node, 1)
end)

local function run(script, bb)
  return script and script(bb)
end

---The pre- and postconditions of its child. `scripts` has them by attribute, as tests and actions.
controls.Conditions = define("Conditions", function(node, scripts, bb)
  local is_running, status = node:Status(1) == RUNNING, nil
  if not is_running then
    if scripts._while and node.state == SKIPPED then
      run(scripts._onHalted, bb)
      return SKIPPED
    end
    status = run(scripts._failureIf, bb) and FAILURE
      or run(scripts._successIf, bb) and SUCCESS
      or run(scripts._skipIf, bb) and SKIPPED
  end
  if not status and scripts._while and not scripts._while(bb) then
    if is_running then
      node:Halt(1)
      status = skip_when_halted(node)
      run(status == SKIPPED and scripts._onHalted, bb)
    end
    return status or SKIPPED
  end
  status = status or tick(node, 1)
  if status == SUCCESS or status == FAILURE then
    run(scripts[status == SUCCESS and "_onSuccess" or "_onFailure"], bb)
    run(scripts._post, bb)
  end
  return status
end, function(node, _, bb, outcome)
  if outcome == "halted" then
    run(node.args[1]._onHalted, bb)
  end
end)

return controls
