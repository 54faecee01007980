-- Walks a file's entries. The page knows each by its JSON pointer, such as "/root/children/0".
local core = require("tickwood.core")
local kinds = require("tickwood.tree.kinds")
local problems = require("tickwood.files.problems")
local source = require("tickwood.files.source")
local values = require("tickwood.files.values")

local entries = {}

local DEEPEST = 256

local function escaped(name)
  return (name:gsub("~", "~0"):gsub("/", "~1"))
end

---A tree file's data, if it is in Tickwood's format.
---@param name string
---@param text string
---@return table? data
---@return string? problem Why it does not parse, with the line.
function entries.parse(name, text)
  local found = problems.new()
  local load = { problems = found } --[[@as any]]
  local parsed, file = pcall(source.parse, load, name, "", text)
  if not (parsed and file) then
    return nil, found.lines[1] or tostring(file)
  end
  return file.syntax == "json" and file.data.tickwood ~= nil and file.data or nil
end

---The row of an entry's type, if it is one of ours.
---@param entry table
---@return tickwood.Kind?
function entries.kind(entry)
  local name = type(entry.type) == "string" and (kinds.aliases[entry.type] or entry.type)
  return kinds.by_name[name] or kinds.in_lua[name]
end

---@param value any
---@return any[]
function entries.list(value)
  return values.is_list(value) and value or {}
end

---@class tickwood.editor.Step
---@field entry any
---@field pointer string
---@field index? integer Among its siblings.
---@field held? fun(holder: tickwood.Node): tickwood.Node? Finds what it became, if it is no child.

-- Finds the node that a holder's `nth` modifier of that kind has.
local function held_by(kind, nth)
  return function(holder)
    local held = {}
    for _, modifier in ipairs(holder.modifiers) do
      held[#held + 1] = modifier.kind == kind.name and modifier[kind.parameters[1].field] or nil
    end
    return held[nth]
  end
end

---An entry's children, and then the nodes that its settings and modifiers hold.
---@param entry any
---@param pointer string
---@return tickwood.editor.Step[]
function entries.below(entry, pointer)
  local steps = {}
  local function add(child, tail, index, held)
    steps[#steps + 1] = child
        and { entry = child, pointer = pointer .. tail, index = index, held = held }
      or nil
  end
  entry = values.object(entry)
  for index, state in ipairs(entries.list(entry.states)) do
    add(values.object(state).node, "/states/" .. index - 1 .. "/node", index)
  end
  for index, child in ipairs(entries.list(entry.children)) do
    add(child, "/children/" .. index - 1, index)
  end
  add(entry.child, "/child", 1)
  for _, name in ipairs(values.keys(values.object(entry.trees))) do
    add(entry.trees[name], "/trees/" .. escaped(name), nil, function(holder)
      return holder.trees and holder.trees[name]
    end)
  end
  for _, modifier in ipairs(kinds.modifier_list) do
    local field, first = modifier.file_field, modifier.parameters[1]
    if first and first.type == "node" then
      local count = 0
      local function add_held(child, tail)
        count = count + (child and 1 or 0)
        add(child, tail, nil, held_by(modifier, count))
      end
      add_held(entry[field], "/" .. field)
      for index, listed in ipairs(entries.list(entry.modifiers)) do
        add_held(values.object(listed)[field], ("/modifiers/%d/%s"):format(index - 1, field))
      end
    end
  end
  return steps
end

---The root of a named tree, or without a name the file's own.
---@param data table
---@param name? string
---@return any entry
---@return string pointer
function entries.root(data, name)
  if not name then
    return values.given(data.root), "/root"
  end
  local tree = values.object(data.trees)[name]
  local pointer = "/trees/" .. escaped(name)
  local inner = values.object(tree).root
  return inner or tree, inner and pointer .. "/root" or pointer
end

---Calls `visit` for an entry and those below it, and passes each child what its parent's call gave.
---@param step tickwood.editor.Step
---@param visit fun(step: tickwood.editor.Step, above: any): any
---@param above? any
---@param depth? integer
function entries.walk(step, visit, above, depth)
  local own = visit(step, above)
  for _, child in ipairs((depth or 0) < DEEPEST and entries.below(step.entry, step.pointer) or {}) do
    entries.walk(child, visit, own, (depth or 0) + 1)
  end
end

---Walks the root and every named tree.
---@param data table
---@param visit fun(step: tickwood.editor.Step, above: any): any
---@param top? fun(tree: string?): any Gives each root its `above`.
function entries.walk_all(data, visit, top)
  local function walk_tree(name)
    local entry, pointer = entries.root(data, name)
    if entry then
      entries.walk({ entry = entry, pointer = pointer }, visit, top and top(name))
    end
  end
  walk_tree(nil)
  for _, name in ipairs(values.keys(values.object(data.trees))) do
    walk_tree(name)
  end
end

---Which compiled nodes each entry became. An entry of a named tree has one for each use.
---@param data table
---@param tree? string The named tree that was loaded, if not the root.
---@param program table
---@param top? integer The number of the loaded node, if the game put it under others.
---@return table<string, integer[]> numbers By pointer.
function entries.numbers(data, tree, program, top)
  local nodes, parents = core.outline(program)
  local children, numbers = {}, {}
  for number, parent in ipairs(parents) do
    children[number] = {}
    if parent > 0 then
      table.insert(children[parent], number)
    end
  end

  -- A Template may have put the file's children anywhere below it.
  local function find(number, wanted, first)
    for index = first or 1, #children[number] do
      local child = children[number][index]
      local found = nodes[child] == wanted and child or find(child, wanted)
      if found then
        return found
      end
    end
  end

  local function child_of(number, step)
    local node = nodes[number]
    if step.held then
      local wanted, around = step.held(node), parents[number]
      -- A clean-up is compiled as the second child of a node around its holder.
      while nodes[around] and nodes[around].kind == "OnHalt" do
        if find(around, wanted, 2) then
          return find(around, wanted, 2)
        end
        around = parents[around]
      end
      return find(number, wanted)
    end
    local given = node.origin and node.origin.children and node.origin.children[step.index]
    local direct = children[number][step.index]
    return given and nodes[direct] ~= given and find(number, given) or direct
  end

  local function pair(entry, pointer, number, depth)
    if not (entry and number) or depth > 2 * DEEPEST then
      return
    end
    -- A node with a clean-up, or an imported one that may be skipped, has another around it.
    while nodes[number].kind == "OnHalt" or (nodes[number].origin or {}).inner do
      number = children[number][1]
    end
    numbers[pointer] = numbers[pointer] or {}
    table.insert(numbers[pointer], number)
    local used = values.object(entry).tree
    if type(used) == "string" then
      local root, at = entries.root(data, used)
      pair(root, at, number, depth + 1)
    end
    for _, step in ipairs(entries.below(entry, pointer)) do
      pair(step.entry, step.pointer, child_of(number, step), depth + 1)
    end
  end

  if not tree and not entries.root(data) then
    tree = values.keys(values.object(data.trees))[1]
  end
  local entry, pointer = entries.root(data, tree)
  pair(entry, pointer, top or 1, 0)
  return numbers
end

return entries
