-- Neovim's plugin managers load the root of a repository, and the plugin is in `editors/nvim`.

local root = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h')
vim.opt.runtimepath:append(root .. '/editors/nvim')
dofile(root .. '/editors/nvim/plugin/gainsay.lua')
