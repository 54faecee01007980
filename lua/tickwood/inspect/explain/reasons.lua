-- The sentence that says what happened to one node in one tick.
local picked = require("tickwood.inspect.explain.picks")
local printable = require("tickwood.base.printable")
local values = require("tickwood.inspect.explain.values")
local wind_down = require("tickwood.inspect.explain.wind_down")

local reasons = {}

local VERBS = {
  success = "succeeded",
  failure = "failed",
  running = "is running",
  error = "ended with an error",
  waiting = "was cut short",
}

local function verb(facts, number)
  return VERBS[facts:status(number)] or VERBS.waiting
end

local function did(facts, number)
  return facts:name(number) .. " " .. verb(facts, number)
end

local function is_selector(node)
  return node.kind:find("Selector$") ~= nil
end

local function score(facts, number)
  local record = facts:of(number).score
  return record and (record.number ~= record.number and "nil" or printable.number(record.number))
end

-- Why the node's own modifier, cooldown or limit held it back, and whether that only pauses it.
local function refusal(facts, number)
  local own = facts:of(number)
  if own.cooling then
    return ("its cooldown has %s left"):format(printable.seconds(own.cooling.number))
  elseif own.spent then
    return ("its limit of %s is used up"):format(printable.number(own.spent.number))
  elseif own.refused and facts.nodes[number].kind == "Hold" then
    return "it could not acquire its claim"
  elseif own.refused then
    local node = facts.nodes[number]
    return ("`%s` gave no tree%s"):format(node.operand, facts:with(number, node))
  elseif not own.blocked then
    return nil
  end
  local guard = facts:blocker(number)
  if guard.kind == "Chance" then
    local chance = ("%.4g%%"):format((own.blocked.number or 0) * 100)
    return ("its %s chance did not come up%s"):format(chance, facts:with(number, guard))
  end
  local pauses = guard.kind == "PauseWhile"
  return facts:tested(number, guard, pauses), pauses
end

local function changed_state(facts, machine)
  local record, node = facts:of(machine).transition, facts.nodes[machine]
  local target = facts.nodes[record.detail]
  local text = ("%s went to the state `%s`"):format(facts:name(machine), target.state)
  local count = 0
  for _, transition in ipairs(node.transitions or {}) do
    count = count + (transition.on and 0 or 1)
    if not transition.on and count == record.number then
      return text .. " when " .. facts:tested(machine, transition, true)
    end
  end
  return text .. " when the one before it finished"
end

local function timed_out(facts, number)
  local node = facts.nodes[number]
  local seconds = tonumber(node.operand)
  return seconds and ("its time limit of %s ran out"):format(printable.seconds(seconds))
    or "its time limit ran out" .. facts:with(number, node)
end

local function pre_empted(facts, number, rival)
  local branch, theirs = facts:branch(facts.nodes[rival].parent, number), score(facts, rival)
  local ours = branch
    and facts.nodes[facts.nodes[rival].parent].kind == "PrioritySelector"
    and score(facts, branch)
  local scores = ours and theirs and (", with priority %s against %s"):format(theirs, ours)
  scores = scores and scores .. facts:rank_seen(rival) .. facts:rank_seen(branch)
  return "was pre-empted by " .. facts:name(rival) .. (scores or ""), rival
end

-- What follows the name of a node that was halted, and the node that says more.
local function halted(facts, number, halt)
  local cause = halt.detail
  if not facts.nodes[cause] then
    return "was halted by the host"
  end
  local branch = facts:branch(cause, number)
  if not branch and cause ~= number then
    if facts:status(cause) == "error" then
      return "was halted, because " .. did(facts, cause), cause
    end
    local parent = facts.nodes[cause].parent
    if facts:status(cause) ~= "failure" and parent > 0 and is_selector(facts.nodes[parent]) then
      return pre_empted(facts, number, cause)
    end
    return "was halted, because " .. did(facts, cause), cause
  end

  local own, refused = facts:of(cause), refusal(facts, cause)
  local owner = cause == number and "" or facts:name(cause) .. " was stopped: "
  if refused then
    return "was halted, because " .. owner .. refused
  elseif own.timed_out then
    return "was halted, because " .. timed_out(facts, cause)
  elseif own.transition then
    return "was halted, because " .. changed_state(facts, cause)
  elseif facts:status(cause) == "error" then
    return "was halted, because " .. did(facts, cause), cause
  end
  local rival = facts:of(number).halted_for
  if rival and rival ~= branch and is_selector(facts.nodes[cause]) then
    return pre_empted(facts, number, rival)
  elseif rival and rival ~= branch then
    return "was halted, because " .. did(facts, rival), rival
  end
  return "was halted by " .. facts:name(cause), cause
end

-- What follows a visited leaf's name and verb.
local function leaf_cause(facts, number)
  local node, own, status = facts.nodes[number], facts:of(number), facts:status(number)
  local written = values.list(own.writes)
  written = written == "" and "" or ", and set " .. written
  if node.kind == "Check" then
    return ", because " .. facts:tested(number, node, status == "success")
  elseif own.pick then
    return picked(facts, number)
  elseif node.kind == "Condition" then
    return ", because its function answered " .. tostring(status == "success") .. written
  elseif own.awaits then
    return (", and waits for the event `%s`"):format(own.awaits.key) .. written
  elseif node.event then
    local form = status == "success" and ", because the event `%s` came"
      or status == "running" and ", and waits for the event `%s`"
      or ", because there was no event `%s`"
    return form:format(node.event) .. written
  elseif node.kind == "Async" then
    return (status == "running" and ", and waits for `done`" or ", as `done` said") .. written
  elseif node.kind == "Wait" and status == "success" then
    return ", because its time had passed"
  end
  return written .. facts:seen(number, node)
end

-- The results of decorators that do not follow from their child's.
local OWN_RESULTS = {
  Repeater = { success = ", because that was its last pass" },
  Retry = { failure = ", because that was its last attempt" },
  AlwaysSucceeder = { success = ", as it does whenever its child finishes" },
  AlwaysFailer = { failure = ", as it does whenever its child finishes" },
}

-- What follows a visited parent's name and verb, and the children that say more.
local function parent_cause(facts, number)
  local node, own, status = facts.nodes[number], facts:of(number), facts:status(number)
  local last = facts:last_visit(number) --[[@as integer]]
  if own.transition then
    return "; " .. changed_state(facts, number), { last }
  elseif OWN_RESULTS[node.kind] and OWN_RESULTS[node.kind][status] then
    return OWN_RESULTS[node.kind][status], own.visits
  elseif is_selector(node) and status == "failure" and #own.visits == #node.children then
    return ", because no child succeeded", own.visits
  elseif status == "running" and facts:status(last) ~= "running" then
    return ", and goes on in the next tick", own.visits
  elseif status == "running" then
    return "", own.visits
  end
  return ", because " .. did(facts, last), status == "error" and { last } or own.visits
end

local function visited(facts, number)
  local own, status = facts:of(number), facts:status(number)
  local refused, paused = refusal(facts, number)
  local opening = verb(facts, number)
  if own.error and status ~= "failure" then
    local line = tostring(own.error.value):match("[^\n]*")
    return VERBS.error .. ": " .. printable.line(line:match("^.- raised an error: (.*)") or line)
  elseif refused then
    local form = paused and "is paused" or own.halt and "was halted" or "did not start"
    return form .. ", because " .. refused
  elseif own.timed_out then
    return "failed, because " .. timed_out(facts, number)
  elseif own.decided then
    return opening .. ", as it had decided before the wind-down"
  elseif own.timer and status == "running" and #own.visits == 0 then
    local node = facts.nodes[number]
    local seen = facts:seen(number, node)
    seen = seen == "" and "" or ("; its time was `%s`%s"):format(node.operand, seen)
    return ("is waiting, with %s left%s"):format(printable.seconds(own.timer.number), seen)
  elseif #own.visits > 0 then
    local cause, children = parent_cause(facts, number)
    return opening .. cause, children
  elseif own.transition then
    return opening .. "; " .. changed_state(facts, number)
  elseif VERBS[status] and status ~= "error" and status ~= "waiting" then
    return opening .. leaf_cause(facts, number)
  end
  return opening
end

-- Whether only decorators stand from `ancestor` down to the node, so that they read as one.
local function wraps(facts, ancestor, number)
  repeat
    number = facts.nodes[number].parent
    local node = facts.nodes[number]
    if #node.children > 1 or node.name and number ~= ancestor then
      return false
    end
  until number == ancestor
  return not facts.nodes[ancestor].name
end

-- What kept a machine that took no transition from going to the state `to`.
local function stayed(facts, machine, from, to)
  local ways = {}
  for _, transition in ipairs(facts.nodes[machine].transitions or {}) do
    if transition.from == "*" and transition.to == from then
      -- If this one held, the later ones were not tested, and the trace does not tell.
      return ""
    elseif transition.to == to and (transition.from == from or transition.from == "*") then
      ways[#ways + 1] = transition.on and ("it goes to `%s` on %s"):format(to, transition.on)
        or facts:tested(machine, transition, false)
    end
  end
  local none = ("no transition leads from there to `%s`"):format(to)
  return ", and " .. (ways[1] and table.concat(ways, "; and ") or none)
end

local function in_other_state(facts, machine, branch)
  local name, transition = facts:name(machine), facts:of(machine).transition
  if transition and transition.detail == branch then
    return name .. " has just gone to its state, which starts in the next tick"
  end
  local state = facts.nodes[transition and transition.detail or facts:last_visit(machine)].state
  local why = transition and "" or stayed(facts, machine, state, facts.nodes[branch].state)
  return ("%s is in the state `%s`%s"):format(name, state, why)
end

-- Why a visited parent went to other children than `branch`; the node that says more; and whether
-- the parent has been past `branch` already in this run.
local function passed_over(facts, parent, branch)
  local node, own, name = facts.nodes[parent], facts:of(parent), facts:name(parent)
  local last = facts:last_visit(parent)
  if node.kind == "StateMachine" and last then
    return in_other_state(facts, parent, branch), parent
  elseif node.kind:find("^Random") and score(facts, branch) == "0" then
    return ("the weight of %s was 0%s"):format(facts:name(branch), facts:rank_seen(branch))
  elseif node.kind == "PrioritySelector" and score(facts, branch) == "nil" then
    return ("the priority of %s was nil or false%s"):format(
      facts:name(branch),
      facts:rank_seen(branch)
    )
  elseif not last then
    return did(facts, parent) .. " without it", parent
  elseif node.kind == "OnHalt" then
    return ("it is the clean-up of %s, which was not halted"):format(facts:name(last))
  elseif node.kind == "PrioritySelector" and own.timer then
    local form = "%s cannot be outscored for another %s"
    return form:format(facts:name(last), printable.seconds(own.timer.number)), last
  elseif node.kind == "PrioritySelector" and score(facts, last) and score(facts, branch) then
    local form = "%s came first, with priority %s against %s, and %s%s"
    local ours, theirs = score(facts, branch), score(facts, last)
    local seen = facts:rank_seen(last) .. facts:rank_seen(branch)
    return form:format(facts:name(last), theirs, ours, verb(facts, last), seen), last
  elseif node.kind:find("^Random") or node.kind == "OnOffSelector" or node.kind == "Custom" then
    return ("%s picked %s, which %s"):format(name, facts:name(last), verb(facts, last)), last
  elseif (node.kind == "Parallel" or node.kind == "Race") and facts:status(parent) == "running" then
    return ("%s has finished, and %s waits for its other children"):format(facts:name(branch), name),
      nil,
      true
  elseif (node.kind == "Parallel" or node.kind == "Race") and branch < last then
    return facts:name(branch) .. " had finished already", nil, true
  elseif branch < own.visits[1] and own.start and node.kind == "Sequencer" then
    local form = "%s resumed at %s, where its last run ended"
    return form:format(name, facts:name(own.visits[1])), last, true
  elseif branch < own.visits[1] or node.kind == "PrioritySelector" then
    local form = "%s resumed at %s, and a %s does not look back while a child runs"
    local text = form:format(name, facts:name(own.visits[1]), node.kind)
    return text, last, node.kind ~= "PrioritySelector"
  elseif node.fallback == false and facts:status(last) == "failure" then
    return ("%s failed, and %s does not fall back"):format(facts:name(last), name), last
  elseif facts:status(last) == "success" and facts:status(parent) == "running" then
    return ("%s runs one child a tick, and ran %s"):format(name, facts:name(last))
  end
  return did(facts, last) .. " before it", last
end

local function unvisited(facts, number)
  local branch, parent = number, facts.nodes[number].parent
  while parent > 0 and not facts:of(parent).visit do
    branch, parent = parent, facts.nodes[parent].parent
  end
  if parent == 0 then
    return "was not ticked"
  end
  local refused, paused = refusal(facts, parent)
  local form = paused and "is paused" or "did not start"
  if refused and wraps(facts, parent, number) then
    return form .. ", because " .. refused
  elseif refused then
    return ("was never reached, because %s %s: %s"):format(facts:name(parent), form, refused)
  elseif facts:of(parent).timer and not facts:last_visit(parent) then
    local left = printable.seconds(facts:of(parent).timer.number)
    return ("has not started, because %s has %s left"):format(facts:name(parent), left)
  end
  local cause, more, is_behind = passed_over(facts, parent, branch)
  -- A branch that is behind was visited earlier in the run, but perhaps not all of its nodes.
  local behind = number == branch and "was not visited again" or "was not visited"
  return (is_behind and behind or "was never reached") .. ", because " .. cause, more
end

---Also returns the nodes whose own sentences give the causes behind this one.
---@param facts tickwood.Facts
---@param number integer
---@return string, integer[]
function reasons.sentence(facts, number)
  local own = facts:of(number)
  local text, more = wind_down.waiting(facts, number)
  if own.leaving and not own.halt then
    text, more = wind_down.leaving(
      facts,
      number,
      own.left_in_walk and halted(facts, number, own.leaving) or nil
    )
  elseif own.leaving and not own.left_in_walk then
    text = "had been halted, and stopped now that the wind-down below it was over"
  elseif own.ended_by_halt then
    text, more = halted(facts, number, own.halt)
  elseif own.visit and not text then
    text, more = visited(facts, number)
  elseif not text then
    text, more = unvisited(facts, number)
  end
  local causes = type(more) == "table" and more or { more }
  local stopped = values.list(own.stop_writes)
  stopped = stopped == "" and "" or "; as it stopped, it set " .. stopped
  if own.earlier_halt and not own.ended_by_halt then
    local before, cause = halted(facts, number, own.earlier_halt)
    local again = own.start and "started again, and " or ""
    text, stopped = ("%s%s. Then it %s%s"):format(before, stopped, again, text), ""
    local later = causes
    causes = { cause }
    for _, child in ipairs(later) do
      causes[#causes + 1] = child
    end
  end
  return ("%s %s%s."):format(facts:name(number), text, stopped), causes
end

return reasons
