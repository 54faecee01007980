-- Turns a FILE of the command line into a node.
require("tickwood")
local arguments = require("tickwood.base.arguments")
local description = require("tickwood.tree.description")
local exit = require("tickwood.cli.exit")
local files = require("tickwood.files")
local script = require("tickwood.cli.script")

local source = {}

-- One byte past the limit of a tree file, which is enough for the reader to refuse it.
local MOST_BYTES = 64 * 1024 * 1024 + 1

---@param path string A script that returns them.
---@param used string[] Gains the path of each file read.
---@return table
function source.leaves(path, used)
  if path == "-" then
    exit.usage("--leaves needs a file; only the tree can come from standard input")
  end
  local leaves = script.run(path, nil, used)
  if not arguments.is_table(leaves) then
    local form = "%s returned %s; end it with a table of leaves, as in: return { attack = attack }"
    error(form:format(path, arguments.show(leaves)), 0)
  end
  return leaves
end

-- Contents never make a file run as code. They can only show a misnamed tree file for what it is.
local function is_script(path, text, settings)
  return settings.lua or path:lower():find("%.lua$") and not text:find("^[%s%z\128-\255]*[{<[]")
end

-- Returns a node, or a table in the shape of a tree file.
local function run_script(path, text, leaves, used)
  local result = script.run(path, text, used, leaves)
  if type(result) ~= "table" then
    local form = "%s returned %s; end the script with `return tree`, where tree is a node"
    error(form:format(script.title(path), arguments.show(result)), 0)
  end
  return result
end

local function read_tree(path, content, leaves, settings)
  local options = { stub = settings.stub, tree = settings.tree, dialect = settings.dialect }
  options.methods = settings.methods
  ---@type boolean, any, any
  local ok, node, info = pcall(files.Read, path ~= "-" and path or nil, content, leaves, options)
  if not ok and type(node) == "string" then
    node = node:gsub(
      "add it to the leaves, or load with stub = true",
      "give it in --leaves FILE, or add --stub"
    )
    node = node:gsub("trust with methods = true", "trust with --methods")
    node = node:gsub("(pick one[^\n]*) with `tree`", "%1 with --tree ID")
    node = ("\n" .. node):gsub("\n%(text%)", "\n" .. script.title("-")):sub(2)
  end
  return ok and node or error(node, 0), info
end

---Raises a message if the file cannot be loaded.
---@param path string
---@param settings table<string, any> Reads `leaves`, `tree`, `dialect`, `methods`, `stub` and `lua`.
---@param used? string[] Gains the path of each file read, as far as it gets.
---@return tickwood.Node
---@return {format: string, files: string[], stubs: string[], leaves: table, warnings: string[]?}
function source.load(path, settings, used)
  used = used or {}
  used[#used + 1] = path
  local leaves = settings.leaves and source.leaves(settings.leaves, used) or {}
  local text, message = script.contents(path, MOST_BYTES)
  local content = text or error(message, 0) ---@type any
  if is_script(path, content, settings) then
    content = run_script(path, content, leaves, used)
  end
  if description.is_node(content) then
    if settings.tree or settings.dialect then
      exit.usage("--tree and --dialect are for tree files, and %s is a script", script.title(path))
    end
    return content, { format = "lua", files = {}, stubs = {}, leaves = leaves }
  end
  local node, info = read_tree(path, content, leaves, settings)
  info.leaves = leaves
  for _, line in ipairs(info.warnings or {}) do
    exit.warn((line:gsub(": warning: ", ": ", 1)), "warning")
  end
  for _, file in ipairs(info.files) do
    used[#used + 1] = file
  end
  return node, info
end

---Compiles the node, with the file's name on any fault, and returns its number of nodes.
---@param path string
---@param node tickwood.Node
---@return integer
function source.verify(path, node)
  local ok, program = pcall(require("tickwood.tree.programs").of, node)
  if not ok then
    error(("%s: %s"):format(script.title(path), program), 0)
  end
  return #require("tickwood.core").outline(program)
end

return source
