-- The game's side of an edit: which agents run a file, and giving them its new version.
local File = require("tickwood.editor.file")
local core = require("tickwood.core")
local description = require("tickwood.tree.description")
local entries = require("tickwood.editor.entries")
local files = require("tickwood.files")
local json = require("tickwood.json")
local kinds = require("tickwood.tree.kinds")
local loaded = require("tickwood.files.loaded")
local programs = require("tickwood.tree.programs")

---@class tickwood.editor.Game
---@field subject any A world or an agent.
---@field roster tickwood.debugger.Roster
---@field agents table<integer, any> Those that a page has been told of, by number.
---@field runs table<string, table<table, boolean>> By document, whether each program has its tree.
---@field paired? {program: table, text: string, numbers: table<string, integer[]>}
local Game = {}
Game.__index = Game

local MOST_LISTED = 50

---@param subject any
---@param roster tickwood.debugger.Roster
---@return tickwood.editor.Game
function Game.new(subject, roster)
  local agents = setmetatable({}, { __mode = "v" })
  return setmetatable({ subject = subject, roster = roster, agents = agents, runs = {} }, Game)
end

---@return table[] running The programs that run, each with its Subtrees' present trees.
---@return table<table, any[]> crowds The agents of each.
function Game:crowds()
  local running, crowds, subject = {}, {}, self.subject
  local is_world = core.type(subject) == "world" and pcall(core.paused, subject)
  local agents = is_world and subject:Agents() or { subject }
  for _, agent in ipairs(agents) do
    local alive, program = pcall(core.program, agent)
    if alive then
      running[#running + 1] = not crowds[program] and program or nil
      crowds[program] = crowds[program] or {}
      table.insert(crowds[program], agent)
    end
  end
  return running, crowds
end

---@return tickwood.Node[] roots Each tree that an agent runs, once.
function Game:roots()
  local roots, seen = {}, {}
  for _, program in ipairs((self:crowds())) do
    roots[#roots + 1], seen[program.root] = not seen[program.root] and program.root or nil, true
  end
  return roots
end

-- The number of the first node that `accept` takes.
local function number_in(program, accept)
  for number, node in ipairs((core.outline(program))) do
    if accept(node) then
      return number, node
    end
  end
end

-- Returns a test of whether a node is the root of one of these documents.
local function is_root_of(documents)
  local ids, by_path = {}, {}
  for _, document in ipairs(documents) do
    ids[document.id], ids[document.built or false] = true, true
  end
  return function(node)
    local path = node.loaded and node.loaded.path
    if path and by_path[path] == nil then
      local file = File.at(path)
      by_path[path] = file ~= nil and ids[file.path] == true
    end
    return ids[node] or path and by_path[path]
  end
end

---Loads the new version of each node that came from the document, or from a file that includes it,
---with the leaves and options that the game loaded it with. Raises if one does not load.
---@param document tickwood.editor.Document
---@param reader fun(path: string): string?, string?
---@return table<tickwood.Node, tickwood.Node> successors
function Game:prepare(document, reader)
  local affected, successors, made = { document }, {}, {}
  for index, owner in ipairs(document.owners) do
    affected[index + 1] = owner
  end
  local is_affected = is_root_of(affected)
  local function consider(node)
    local from = node.loaded
    if from and not successors[node] and is_affected(node) then
      -- A game may load the file once for each of its agents.
      local leaves, key =
        next(from.leaves) and from.leaves or made, from.path .. "\0" .. (from.options.tree or "")
      made[leaves] = made[leaves] or {}
      made[leaves][key] = made[leaves][key]
        or files.Read(from.path, reader(from.path), from.leaves, from.options, reader)
      successors[node] = made[leaves][key]
    end
  end
  for root in pairs(loaded.roots) do
    consider(root)
  end
  -- A copy of one, with the game's own name or modifiers, is known only where it runs.
  for _, program in ipairs((self:crowds())) do
    number_in(program, consider)
  end
  return successors
end

-- In place, so that the game's own variables, and the trees that hold the node, have the new
-- version too. The name, modifiers and children that the game added stay.
local function become(node, successor)
  local from, old, new = node.loaded, description.copy(node), description.copy(successor)
  for field in pairs(old) do
    node[field] = nil
  end
  for field, value in pairs(new) do
    node[field] = value
  end
  loaded.note(node, from.path, from.leaves, from.options)
  if old.name ~= from.name then
    node.name = old.name
  end
  for index = from.modifiers + 1, #old.modifiers do
    node.modifiers[#node.modifiers + 1] = old.modifiers[index]
  end
  for index = from.children + 1, kinds.children(node) == "any" and #old.children or 0 do
    node:Add(old.children[index])
  end
  programs.edited(node)
  -- A leaf is taken never to change, so its program would not know.
  node.compiled = nil
end

---@param successors table<tickwood.Node, tickwood.Node>
---@return integer count How many agents now run the new version.
---@return string? fault What a reload raised, such as a stop hook's error.
function Game:reload(successors)
  local running, crowds = self:crowds()
  local roots, count, fault, subject = {}, 0, nil, self.subject
  local function is_outdated(node)
    return successors[node]
  end
  for _, program in ipairs(running) do
    if number_in(program, is_outdated) then
      roots[#roots + 1] = not roots[program.root] and program.root or nil
      roots[program.root], count = true, count + #crowds[program]
    end
  end
  for node, successor in pairs(successors) do
    become(node, successor)
  end
  for _, root in ipairs(roots) do
    programs.edited(root)
    local ok, raised =
      pcall(subject.Reload, subject, root, core.type(subject) == "world" and root or nil)
    fault = fault or not ok and tostring(raised) or nil
  end
  return count, fault
end

---Some of the agents that run a document, how many do, and the keys that the first of them has.
---@param document tickwood.editor.Document
---@return {agents: table[], count: integer, keys: string[]}
function Game:runners(document)
  local found = { agents = json.array(), count = 0, keys = json.array() }
  local running, crowds = self:crowds()
  local is_root = is_root_of({ document })
  -- The page asks every second, and a program never changes.
  self.runs[document.id] = self.runs[document.id] or setmetatable({}, { __mode = "k" })
  local runs = self.runs[document.id]
  for _, program in ipairs(running) do
    if runs[program] == nil then
      runs[program] = number_in(program, is_root) ~= nil
    end
    local crowd = runs[program] and crowds[program] or {}
    found.count = found.count + #crowd
    for index = 1, math.min(#crowd, MOST_LISTED - #found.agents) do
      local id, name = self.roster:identify(crowd[index])
      self.agents[id], found.agents[#found.agents + 1] = crowd[index], { id = id, name = name }
    end
  end
  local board = found.agents[1] and self.agents[found.agents[1].id].blackboard
  while board do
    for _, key in ipairs(board:Keys()) do
      found.keys[#found.keys + 1] = key
    end
    board = board:Parent()
  end
  return found
end

---The entries that an agent is running now. It is not traced for this.
---@param document tickwood.editor.Document
---@param text string As it was saved.
---@param id integer
---@return string[] pointers
function Game:running(document, text, id)
  local pointers, agent = json.array(), self.agents[id]
  local alive, program = pcall(core.program, agent)
  if not alive then
    return pointers
  elseif not (self.paired and self.paired.program == program and self.paired.text == text) then
    local data = entries.parse(document.name, text)
    local top, node = number_in(program, is_root_of({ document }))
    local tree = node and node.loaded and node.loaded.options.tree
    local numbers = data and top and entries.numbers(data, tree, program, top)
    self.paired = { program = program, text = text, numbers = numbers or {} }
  end
  for pointer, numbers in pairs(self.paired.numbers) do
    for _, number in ipairs(numbers) do
      pointers[#pointers + 1] = core.status(agent, number) == "running" and pointer or nil
    end
  end
  return pointers
end

return Game
