-- Lays out a node, an agent or a blackboard as rows, each after its parent.
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local history = require("tickwood.inspect.history")
local outline = require("tickwood.inspect.outline")
local printable = require("tickwood.base.printable")
local suggest = require("tickwood.base.suggest")
blame.exempt()

local rows = {}

---@class tickwood.Row
---@field text string
---@field parent integer The parent's row; 0 for the first.
---@field order? integer Its place among the nodes visited.
---@field status? string
---@field note? boolean Whether it is a remark on its parent, not a node.

local MAX_DEPTH = 256

-- Past this many rows, a shared subtree is drawn only once.
local MAX_EXPANDED = 5000

local function add_note(list, parent, text)
  list[#list + 1] = { text = text, parent = parent, note = true }
end

local function add_entry(list, parent, entry)
  local place = #list + 1
  list[place] = { text = entry.text, parent = parent }
  for _, transition in ipairs(entry.transitions or {}) do
    add_note(list, place, transition.text)
  end
  return place
end

-- What is drawn below a node, and the words before those that are not its children.
local function nodes_below(node)
  local below, openings = {}, {}
  for index, child in ipairs(node.children or {}) do
    below[index] = child
  end
  for _, name in ipairs(suggest.names(node.trees or {})) do
    below[#below + 1] = node.trees[name]
    openings[#below] = ("tree %s: "):format(printable.line(name))
  end
  for _, modifier in ipairs(node.modifiers or {}) do
    if modifier.cleanup then
      below[#below + 1] = modifier.cleanup
      openings[#below] = "on halt: "
    end
  end
  return below, openings
end

-- Without `drawn`, the set of nodes opened so far, it gives up once the list is too long.
local function add_node(list, parent, node, state, depth, drawn)
  local entry, children, openings = outline.describe(node, state), nodes_below(node)
  local repeated = drawn and drawn[node] and #children > 0
  if repeated then
    entry.text, entry.transitions = entry.text .. " (as above)", nil
  end
  local place = add_entry(list, parent, entry)
  if repeated then
    return true
  elseif depth == MAX_DEPTH and #children > 0 then
    add_note(list, place, ("... deeper than the limit of %d"):format(MAX_DEPTH))
    return true
  elseif drawn then
    drawn[node] = true
  elseif #list > MAX_EXPANDED then
    return false
  end
  for index, child in ipairs(children) do
    local first = #list + 1
    if not add_node(list, place, child, node.states and node.states[index], depth + 1, drawn) then
      return false
    end
    list[first].text = (openings[index] or "") .. list[first].text
  end
  return true
end

---Needs no compile, so the tree may be unfinished or past the limits.
---@param node table
---@param numbered boolean Whether to number the nodes in the order of a full walk.
---@return tickwood.Row[]
function rows.of_node(node, numbered)
  local list = {}
  if not add_node(list, 0, node, nil, 1, nil) then
    list = {}
    add_node(list, 0, node, nil, 1, {})
  end
  local count = 0
  for _, row in ipairs(numbered and list or {}) do
    if not row.note then
      count = count + 1
      row.order = count
    end
  end
  return list
end

---Only a trace knows the order of the latest tick's visits.
---@param agent any
---@return tickwood.Row[]
function rows.of_agent(agent)
  history.expect_agent(agent, "Draw")
  local ticks, order, count = history.ticks(agent), {}, 0
  for _, record in ipairs(#ticks > 0 and ticks[#ticks].records or {}) do
    if record.type == "visit" then
      count = count + 1
      order[record.node] = count
    end
  end
  local list, places = {}, { [0] = 0 }
  for number, entry in ipairs(outline.shared(agent)) do
    places[number] = add_entry(list, places[entry.parent], entry)
    local row = list[places[number]]
    row.order, row.status = order[number], core.status(agent, number)
  end
  return list
end

---A value that a board inherits is shown under the parent that holds it.
---@param board any
---@return tickwood.Row[]
function rows.of_blackboard(board)
  local list, place = {}, 0
  while board do
    local parent = board:Parent()
    list[#list + 1] = { text = place == 0 and "Blackboard" or "parent Blackboard", parent = place }
    place = #list
    for _, key in ipairs(board:Keys()) do
      local value = board:Get(key)
      if not (parent and rawequal(parent:Get(key), value)) then
        add_note(list, place, ("%s = %s"):format(printable.line(key), printable.value(value, 2)))
      end
    end
    board = parent
  end
  while #list > 1 and not list[#list].note do
    list[#list] = nil -- a parent with nothing to give
  end
  return list
end

return rows
