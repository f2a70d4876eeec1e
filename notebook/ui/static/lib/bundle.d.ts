export * from '../../bundle/entry.js';
