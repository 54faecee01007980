-- Reads Behavior3's JSON, a tree or a project, into entries of Tickwood's format.
local limits = require("tickwood.files.limits")
local nodes = require("tickwood.files.behavior3.nodes")
local suggest = require("tickwood.base.suggest")
local values = require("tickwood.files.values")

local given = values.given

---@class tickwood.Behavior3Reader
---@field load tickwood.Load
---@field file tickwood.Source
---@field trees table[] in order, and also by id
---@field categories table<string, any> of the custom nodes
---@field pending table[] the trees that are used, in the order met
local Reader = {}
Reader.__index = Reader

local function list_of(value)
  return values.is_list(value) and value or {}
end

function Reader:add_categories(holder)
  for _, custom in ipairs(list_of(holder.custom_nodes)) do
    if values.is_object(custom) and type(custom.name) == "string" then
      self.categories[custom.name] = custom.category
    end
  end
end

function Reader:add_tree(data)
  local id = type(data.id) == "string" and data.id or "tree " .. #self.trees + 1
  local title = type(data.title) == "string" and data.title ~= "" and data.title or id
  local tree =
    { id = id, title = title, data = data, entries = {}, nodes = values.object(data.nodes) }
  -- Some exporters list the nodes, each with its id.
  for _, node in ipairs(list_of(data.nodes)) do
    tree.nodes[tostring(values.object(node).id)] = node
  end
  tree.place = ("%s: tree %s"):format(self.file.name, values.show(title))
  self.trees[#self.trees + 1], self.trees[id] = tree, self.trees[id] or tree
  self:add_categories(data)
end

function Reader:main_tree(project)
  local wanted, titles, matches = self.load.options.tree, {}, {}
  for index, tree in ipairs(self.trees) do
    titles[index], matches[#matches + 1] = tree.title, tree.title == wanted and tree or nil
  end
  ---@type any
  local main = self.trees[wanted] or not matches[2] and matches[1]
  if not wanted then
    main = type(project.selectedTree) == "string" and self.trees[project.selectedTree]
      or not self.trees[2] and self.trees[1]
  end
  if main then
    return main
  end
  local problems, name, listed = self.load.problems, self.file.name, table.concat(titles, ", ")
  if not self.trees[1] then
    problems:fatal(name, "this is an empty project: it holds no tree")
  elseif matches[2] then
    local message = "several trees have the title %s; pick one by its id, such as %s or %s"
    problems:fatal(name, message, values.show(wanted), matches[1].id, matches[2].id)
  elseif wanted then
    local hint = suggest.hint(wanted, titles)
    problems:fatal(name, "there is no tree %s (it has: %s)%s", values.show(wanted), listed, hint)
  end
  problems:fatal(name, "it holds several trees (%s); pick one with `tree`", listed)
end

function Reader:use(tree)
  if not tree.is_used then
    self.pending[#self.pending + 1], tree.is_used = tree, true
  end
  return { tree = tree.id }
end

---Old exports keep some properties as `parameters`. In Adobe's fork, "{{key}}" is one of the tree's.
local function properties_of(tree, node)
  local merged, of_tree = {}, values.object(tree.data.properties)
  for _, field in ipairs({ "parameters", "properties" }) do
    for name, value in pairs(values.object(node[field])) do
      local filled = type(value) == "string" and of_tree[value:match("^{{(.*)}}$")]
      merged[name] = filled or value
    end
  end
  return next(merged) and merged
end

---The runtimes differ on two nodes.
function Reader:builtin(name, args)
  local dialect = self.load.options.dialect
  if name == "Limiter" and (dialect == "js" or dialect == "python") then
    return { type = "Sequencer" }
  elseif name == "MaxTime" and dialect == "python" and args and values.number(args.maxTime) then
    args.maxTime = values.number(args.maxTime) * 1000
  end
  return { type = "b3." .. name, args = args }
end

function Reader:entry(tree, node, has_children)
  local name = node.name
  local title = type(node.title) == "string"
      and node.title ~= ""
      and node.title ~= name
      and node.title
    or nil
  if self.trees[name] then
    local spec = self:use(self.trees[name])
    spec.name = self.trees[name].title
    return spec
  elseif nodes[name] then
    local spec = self:builtin(name, properties_of(tree, node))
    -- The stock titles, such as "Repeat <maxLoop>x", are patterns for the editor.
    spec.name = title and not title:find("<%w+>") and title or nil
    return spec
  end
  local is_condition = (node.category or self.categories[name]) == "condition" and not has_children
  return {
    type = is_condition and "Condition" or nil,
    leaf = name,
    title = title,
    args = properties_of(tree, node),
  }
end

function Reader:node(tree, id, depth)
  local problems = self.load.problems
  id = type(id) == "number" and values.numeral(id) or id
  local place = ("%s: node %s"):format(tree.place, values.show(id))
  local node = tree.nodes[id]
  if not values.is_object(node) or type(node.name) ~= "string" then
    problems:add(place, node and "it has no name" or "there is no node with this id")
    return { type = "Succeed" }
  elseif tree.entries[id] == false then
    problems:fatal(place, "it is its own descendant, which makes a cycle")
  elseif depth > limits.DEPTH then
    problems:fatal(tree.place, "%s", limits.TOO_DEEP)
  elseif tree.entries[id] then
    return tree.entries[id]
  end
  tree.entries[id] = false
  if given(node.children) ~= nil and not values.is_list(node.children) then
    problems:add(place, "children must be a list of ids, got %s", values.show(node.children))
  end
  local ids, children = list_of(node.children), {}
  for index, child in ipairs(ids[1] and ids or { node.child ~= "" and given(node.child) or nil }) do
    children[index] = self:node(tree, child, depth + 1)
  end
  local spec = self:entry(tree, node, children[1] ~= nil)
  spec.children = children[1] and children
  tree.entries[id], self.load.places[spec] = spec, place
  return spec
end

---@param load tickwood.Load
---@param file tickwood.Source
---@return any root
---@return string place
return function(load, file)
  local reader =
    setmetatable({ load = load, file = file, trees = {}, categories = {}, pending = {} }, Reader)
  local project = values.is_object(file.data.data) and file.data.data or file.data
  load.builtins = nodes
  reader:add_categories(project)
  for _, data in ipairs(values.is_list(project.trees) and project.trees or { project }) do
    reader:add_tree(values.object(data))
  end
  local root = reader:use(reader:main_tree(project))
  for _, tree in ipairs(reader.pending) do
    local id, entry = given(tree.data.root), { type = "Succeed" }
    if id == nil or id == "" then
      load.problems:add(tree.place, "this is an empty tree: no node is joined to its root")
    else
      entry = reader:node(tree, id, 1)
    end
    load.trees[tree.id] = { root = entry, place = tree.place }
  end
  return root, file.name
end
