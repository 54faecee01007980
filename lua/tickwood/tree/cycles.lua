-- Tells whether a new child would close a cycle, and seldom has to search to do so.
--
-- Nodes do not know their parents. Each has a `level` instead, 0 if it has none, and no child's is
-- lower than its parent's. So a node cannot lie below one of a higher level. A search raises the
-- levels of all that it passes, and the next parent of that subtree needs none.
local cycles = {}

---Whether `parent` is `child` or lies below it. If not, `child` may be added to it.
---@param parent tickwood.Node
---@param child tickwood.Node
---@return boolean
function cycles.would_form(parent, child)
  local level = parent.level
  if not level then
    -- It is nobody's child.
    child.level = child.level or 0
    return rawequal(parent, child)
  elseif (child.level or 0) > level then
    return false
  end
  local found, seen, at = { child }, { [child] = true }, 1
  while found[at] do
    for _, below in ipairs(found[at].children) do
      if not seen[below] and (below.level or 0) <= level then
        found[#found + 1], seen[below] = below, true
      end
    end
    at = at + 1
  end
  if seen[parent] then
    return true
  end
  for _, node in ipairs(found) do
    node.level = level + 1
  end
  return false
end

return cycles
