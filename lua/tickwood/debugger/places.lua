-- Where a node is, in terms that outlast a Subtree's choosing another tree, which renumbers an
-- agent's nodes: the number of a node of its own tree, and for one inside a Subtree the way on.
local core = require("tickwood.core")

local places = {}

local by_program = setmetatable({}, { __mode = "k" })

local function survey(program)
  if by_program[program] then
    return by_program[program]
  end
  local nodes, parents = core.outline(program)
  local found, own, children = { own = {}, ways = {}, numbers = {} }, 0, {}
  for number, node in ipairs(nodes) do
    local parent = parents[number]
    children[parent] = (children[parent] or 0) + 1
    if found.ways[parent] or parent > 0 and nodes[parent].kind == "Subtree" then
      found.own[number] = found.own[parent]
      found.ways[number] = ("%s/%s"):format(
        found.ways[parent] or "",
        node.name or children[parent] .. node.kind
      )
    else
      own = own + 1
      found.own[number] = own
    end
    local key = found.own[number] .. (found.ways[number] or "")
    found.numbers[key] = found.numbers[key] or number
  end
  by_program[program] = found
  return found
end

---@param program table As `core.program` gives it.
---@param number integer
---@return integer own, string? way
function places.of(program, number)
  local found = survey(program)
  return found.own[number], found.ways[number]
end

---The number that a place has in a program, if it is there.
---@param program table
---@param own integer
---@param way? string
---@return integer?
function places.find(program, own, way)
  return survey(program).numbers[own .. (way or "")]
end

---For each node of one program, its number in another, or 0.
---@param old table
---@param new table
---@param reloaded? integer[] What `core.match` gave, if the agent's own tree is another too.
---@return integer[]
function places.match(old, new, reloaded)
  local found, numbers = survey(old), {}
  for number, own in ipairs(found.own) do
    numbers[number] = places.find(new, reloaded and reloaded[own] or own, found.ways[number]) or 0
  end
  return numbers
end

return places
