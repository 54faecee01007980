-- What to say of the nodes that a wind-down keeps running, and of those that it keeps waiting.
local wind_down = {}

---The deepest node that was leaving in this tick, which is what the others wait for.
---@param facts tickwood.Facts
---@return integer?
function wind_down.holder(facts)
  local deepest
  for number, own in pairs(facts.by_node) do
    if own.leaving and number > (deepest or 0) then
      deepest = number
    end
  end
  local node = facts.nodes[deepest]
  return node and node.kind == "OnHalt" and node.children[2] or deepest
end

---What follows the name of a node that has been halted and had not stopped by the end of the tick.
---@param facts tickwood.Facts
---@param number integer
---@param halted? string how it was halted, if that was in this tick
---@return string, integer?
function wind_down.leaving(facts, number, halted)
  local opening, node = halted or "has been halted", facts.nodes[number]
  for _, modifier in ipairs(node.modifiers) do
    if modifier.kind == "Uninterruptible" then
      local status = facts:status(number)
      local has_ended = status == "success" or status == "failure"
      return opening
        .. (has_ended and ", and has run on to its end, a " .. status or ", and runs on to its end")
    end
  end
  local holder = wind_down.holder(facts) --[[@as integer]]
  local form = node.kind == "OnHalt"
      and holder == node.children[2]
      and "%s, and its clean-up %s runs"
    or "%s, and stops once %s has wound down"
  return form:format(opening, facts:name(holder)), holder
end

---What follows the name of a node that did not run, or did not finish its tick, for a wind-down.
---@param facts tickwood.Facts
---@param number integer
---@return string?, integer?
function wind_down.waiting(facts, number)
  local holder, own = wind_down.holder(facts), facts:of(number)
  if not holder or own.visit and facts:status(number) ~= "waiting" then
    return nil
  end
  -- A walk that was cut short passed over the others for reasons of its own.
  local above = facts.nodes[number].parent
  while above > 0 and not facts:of(above).visit do
    above = facts.nodes[above].parent
  end
  if own.visit or above == 0 then
    return ("waits for %s to wind down"):format(facts:name(holder)), holder
  end
end

return wind_down
