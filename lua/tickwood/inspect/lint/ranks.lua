-- Warns of a Priority or Weight that no parent reads.
local kinds = require("tickwood.tree.kinds")

local READS =
  { PrioritySelector = "Priority", RandomSelector = "Weight", RandomSequencer = "Weight" }
local READERS = { Priority = "a PrioritySelector", Weight = "a RandomSelector or RandomSequencer" }

local function has(node, rank)
  for _, modifier in ipairs(node.modifiers) do
    if modifier.kind == rank then
      return true
    end
  end
  return false
end

local function passes_up(tree, number)
  local kind = kinds.by_name[tree.nodes[number].kind]
  local wraps = (not kind or kind.family == "decorator") and #tree.children[number] == 1
  return wraps or tree.nodes[number].kind == "OnHalt"
end

-- Why nothing reads the rank in this place, or nil if something does.
local function why_unread(tree, number, rank)
  local above = tree.parents[number]
  while above > 0 and passes_up(tree, above) do
    if has(tree.nodes[above], rank) then
      return ("the %s around it has its own; keep one of them"):format(tree.nodes[above].kind)
    end
    above = tree.parents[above]
  end
  local parent = tree.nodes[above]
  if parent and READS[parent.kind] == rank then
    return nil
  end
  local place = parent and "its parent is a " .. (parent.type or parent.kind) or "it has no parent"
  return ("only %s reads one, and %s"):format(READERS[rank], place)
end

---@param tree tickwood.Linted
return function(tree)
  for _, rank in ipairs({ "Priority", "Weight" }) do
    -- A node that is shared may need its rank in only one of its places.
    local is_read, unread = {}, {}
    for number, node in ipairs(tree.nodes) do
      if has(node, rank) then
        local why = why_unread(tree, number, rank)
        is_read[node] = is_read[node] or not why
        unread[#unread + 1] = why and { number = number, why = why }
      end
    end
    for _, place in ipairs(unread) do
      if not is_read[tree.nodes[place.number]] then
        tree.warn(
          place.number,
          "unused_" .. rank:lower(),
          "its %s has no effect: %s",
          rank,
          place.why
        )
      end
    end
  end
end
